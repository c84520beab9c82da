// Package rosaction connects behavior trees to ROS 2 actions and services.
//
// [RegisterAction] turns a struct with ports and a few hooks into a tree node,
// an [ActionNode]. [RegisterService] does the same for a service. [Server] is
// the other side of an action.
//
// # No goal is orphaned
//
// A [Client] owns each goal from the moment it is sent until it is known to
// have ended; a node only holds a [Handle]. A goal that is given up, for any
// reason, is cancelled by its own id until its server confirms the end, and a
// goal that moves the robot is not sent while such a goal may still be moving it.
//
// Everything here runs on the ROS node's loop, and is not safe for use from
// other goroutines.
package rosaction
