IsCharged:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage > 0.5

NextJob:
  queue: jobs
  type: std_msgs/msg/String
