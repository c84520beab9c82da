// Package results checks, on trees that users might write, that a goal's result says where the robot went.
package results
