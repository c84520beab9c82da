IsCharged:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage > 0.5
