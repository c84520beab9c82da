// Package hosted runs the nodes of C++ plugin libraries, unchanged, in a child process: the host, in plugin_host/.
//
// The host has no tree. It has one object for each such node, and runs its code when it is called. Everything else
// stays here. The node's children are proxies that call back. Its blackboard holds only copies, and fetches what it
// lacks. Its action clients offer each goal before they send it, so that a [rosaction.Relay] owns the goal.
//
// Two sockets join the processes. On the first they take turns: each call gets one step in reply, and calls nest as
// ticks do (conversation.go). The host also reports and asks there, from any thread. Answers go on the second, which
// a thread of its own reads, so that a plugin that blocks holds up none of them.
//
// A tick waits for the plugin, as Nav2's would, since RUNNING in its place would change what the tree means. The loop
// goes on delivering messages meanwhile. A cancel ends the wait, and a plugin that takes too long is killed.
package hosted
