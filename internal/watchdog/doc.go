// Package watchdog stops the robot when the navigator cannot: when its process dies, or its loop stalls.
//
// A [Guard] lives in the navigator. It lists each goal in a ledger before that is sent, and keeps a second
// process of the same program running: the watchdog. That one sleeps in the kernel, with no ROS node,
// on two descriptors. One is a pipe, which closes when the navigator dies. The other is a timer,
// which the navigator's loop keeps putting back while any goal is listed. When either wakes it,
// it joins the graph, cancels the listed goals by id until they have ended, and exits,
// or sleeps again if the navigator is still there.
//
// The ledger is also kept in a file, in case both processes die at once. The next Guard for that
// robot adopts the goals in any such file whose process is gone.
package watchdog
