# yaml-language-server: $schema=../../schemas/nodes.schema.json
# The shift's action, and the nodes of its tree. None of them needs any code.
interfaces: [warehouse_msgs]

Shift:
  serve: shift
  type: warehouse_msgs/action/Shift
  role: mission
  tree: shift.xml
  when_busy: queue
  goal: [jobs]
  feedback: [job, stop, jobs_done]
  result: [jobs_done, jobs_failed]

NextJob:
  queue: jobs
  type: warehouse_msgs/msg/Job
  outputs: {job: name, stops: stops}

Brush:
  help: Runs the brush for as long as this node runs.
  publish: brush
  type: std_msgs/msg/Bool
  message: {data: true}
  rate: 2
  stop_message: {data: false}

SetDoor:
  service: door
  type: std_srvs/srv/SetBool
  inputs: {open: data}

IsDoorOpen:
  topic: door_open
  type: std_msgs/msg/Bool
  condition: data

IsBatteryOK:
  help: Succeeds while there is charge enough to reach the dock from anywhere.
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage > 0.3

IsCharged:
  topic: battery_status
  type: sensor_msgs/msg/BatteryState
  condition: percentage >= 0.95
