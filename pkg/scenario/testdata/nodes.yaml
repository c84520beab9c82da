interfaces: [arm_msgs]

Pick:
  action: pick
  type: arm_msgs/action/Pick
  inputs: [item]
  feedback: [progress]
  result: [weight, error_code, success]

SetLamp:
  service: lamp
  type: std_srvs/srv/SetBool
  inputs: {lit: data}

Say:
  publish: speech
  type: std_msgs/msg/String
  qos: latched
  inputs: {text: data}

IsBatteryOK:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage > 0.2
  max_age: 1s
