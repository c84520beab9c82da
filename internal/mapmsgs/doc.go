// Package mapmsgs holds the generated map messages that the simulator and the
// viewers share. The navigator has no use for them, so they are not in msgs/.
// Regenerating them needs a sourced ROS 2 install.
package mapmsgs

//go:generate go run ../../cmd/msggen -out . nav_msgs/msg/OccupancyGrid
