package rosaction

func init() { checkInTests = checkMethods }
