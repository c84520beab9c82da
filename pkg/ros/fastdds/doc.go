// Package fastdds joins a ROS 2 graph through Fast DDS alone, with no ROS
// installation. It is a full peer of nodes on rmw_fastrtps or rmw_cyclonedds.
//
// It needs cgo and Fast DDS 2.6 or later; for 3.x, build with the tag fastdds3, as make does.
// docs/transports.md lists the environment variables that it reads.
package fastdds

// Driver is the ros.Driver of this package.
type Driver struct{}
