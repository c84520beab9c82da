package rosidl

import "time"

// SplitTime returns t as the fields of a ROS time stamp. The zero time.Time is
// the zero stamp, which ROS reads as "unset" or "latest".
func SplitTime(t time.Time) (sec int32, nanosec uint32) {
	if t.IsZero() {
		return 0, 0
	}
	return int32(t.Unix()), uint32(t.Nanosecond())
}

// JoinTime is the inverse of SplitTime.
func JoinTime(sec int32, nanosec uint32) time.Time {
	if sec == 0 && nanosec == 0 {
		return time.Time{}
	}
	return time.Unix(int64(sec), int64(nanosec))
}
