package scenario

// TickingAlways returns the Config that leaves no tick out.
func (c Config) TickingAlways() Config {
	c.everyTick = true
	return c
}
