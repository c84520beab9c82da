# A user's own nodes for Nav2's servers. They are held to the same rules as Nav2's.
MyPlan:
  action: compute_path_to_pose
  type: nav2_msgs/action/ComputePathToPose
  moves_robot: false
  inputs: [goal]
  result: [path]
MyFollow:
  action: follow_path
  type: nav2_msgs/action/FollowPath
  inputs: [path]
MyUpdatedFollow:
  action: follow_path
  type: nav2_msgs/action/FollowPath
  inputs: [path]
  resend: true
MySpin:
  action: spin
  type: nav2_msgs/action/Spin
MyNavigate:
  action: navigate_to_pose
  type: nav2_msgs/action/NavigateToPose
  inputs: {goal: pose, behavior_tree: behavior_tree}
