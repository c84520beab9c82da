# The patrol's own nodes. None of them needs any code.

IsBatteryOK:
  help: Succeeds while there is charge enough to reach the dock from anywhere.
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage > 0.3
  max_age: 5s

IsCharged:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage >= 0.95
  max_age: 5s

GoTo:
  help: Has the navigator drive to a place on the map.
  action: navigate_to_pose
  type: nav2_msgs/action/NavigateToPose
  goal: {pose.header.frame_id: map}
  inputs:
    x: pose.pose.position.x
    y: pose.pose.position.y

SetCharger:
  help: Switches the dock's charger, which refuses to start unless the robot is there.
  service: charger
  type: std_srvs/srv/SetBool
  inputs: {enabled: data}
