interfaces: [arm_msgs]

Pick:
  action: pick
  type: arm_msgs/action/Pick
  help: Picks an item up.
  resend: true
  goal:
    label: fixed
  inputs:
    height: {field: target.pose.position.z, optional: true}
    target: {default: "{goal}"}
    via: {optional: true}
    grip: {default: FIRM}
    speed: {optional: true}
    seconds: {field: patience, default: 250ms}
    item: {default: {name: cup}}
  feedback:
    progress: progress
    first_seen: seen[0].name
  result:
    error_code_id: error_code
    error_msg: error_msg
    picked: item

Turn:
  action: spin
  type: nav2_msgs/action/Spin
  inputs: [target_yaw]

SetLamp:
  service: lamp
  type: std_srvs/srv/SetBool
  inputs:
    lit: data
  response: [success, message]

Say:
  publish: speech
  type: std_msgs/msg/String
  inputs:
    text: data

MarkHome:
  publish: home
  type: geometry_msgs/msg/PoseStamped
  qos: latched
  message:
    header.frame_id: map
  inputs:
    x: pose.position.x

IsBatteryOK:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage > 0.2

IsBatteryNotLow:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: "!(percentage <= 0.2)"

WasBatteryOK:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage > 0.2
  max_age: 0

IsCharging:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: power_supply_status == POWER_SUPPLY_STATUS_CHARGING && cell >= min_cell
  max_age: 2.0
  arguments:
    min_cell: 3.3
  outputs:
    cell: cell_voltage[0]

HasBattery:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: present

HasVoltage:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: voltage > 0
  qos: best_effort
