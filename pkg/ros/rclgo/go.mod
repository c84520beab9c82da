module github.com/bt-navigator/bt_navigator/pkg/ros/rclgo

go 1.26.0

require (
	github.com/bt-navigator/bt_navigator v0.0.0
	github.com/tiiuae/rclgo v0.0.0-20240131135202-56b24e11219b
)

replace github.com/bt-navigator/bt_navigator => ../../..
