NextStops:
  queue: stops
  type: geometry_msgs/msg/PoseArray
  depth: 2
  outputs: {site: header.frame_id}

Brush:
  publish: brush
  type: std_msgs/msg/Bool
  message: {data: true}
  stop_message: {data: false}

Creep:
  publish: cmd_vel
  type: geometry_msgs/msg/Twist
  inputs: {speed: linear.x}
  rate: 10
  duration: 1s

Face:
  action: navigate_to_pose
  type: nav2_msgs/action/NavigateToPose
  inputs:
    heading: {field: pose.pose.orientation.yaw, default: 3}

FacesLeft:
  topic: imu
  type: sensor_msgs/msg/Imu
  condition: orientation.yaw > 1
  outputs: {yaw: orientation.yaw}

IsAtFloor:
  topic: floor
  type: std_msgs/msg/Int32
  condition: data == wanted
  arguments: {wanted: 0}
  rename_ports: {wanted: data, topic_name: floor_topic}
  ignore_ports: [max_wait]

Turn:
  alias: Spin
  rename_ports: {spin_dist: angle}

InOrder:
  alias: Sequence

Corners:
  publish: zone
  type: geometry_msgs/msg/Polygon
  qos: latched
  inputs:
    corners:
      field: points
      from: geometry_msgs/msg/Pose2D
      fields: {z: theta}

Mark:
  publish: mark
  type: geometry_msgs/msg/PoseStamped
  qos: latched
  inputs:
    at: {field: pose, optional: true, sets: {header.frame_id: map}}
