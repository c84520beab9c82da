distro: [jazzy, lyrical]
goal: [4, 0, 1.57]

scenarios:
  the path leads from the robot to the goal:
    robot: [4, 0.1]
    expect:
      calls:
        - compute_path_to_pose: {goal: [4, 0, 1.57], planner_id: GridBased}
        - follow_path: {path.poses: [[4, 0.1, -1.57], [4, 0, 1.57]]}
      blackboard:
        goal: [4, 0, 1.57]
        path: {header.frame_id: map}
        number_recoveries: 0

  the robot drives at half a metre a second:
    expect: {result: success, time: 8s..8.2s, robot: [4, 0, 1.57]}

  the robot arrives when the script says:
    goal: [20, 0]
    servers:
      follow_path: {after: 3s}
    expect: {result: success, time: 3.05s}

  an update uses up no answer:
    goal: [20, 0]
    servers:
      follow_path: [{abort: PATIENCE_EXCEEDED, after: 5s}, {abort: INVALID_CONTROLLER, after: 5s}]
    expect:
      error_code: 101
      counts: {follow_path: 2, update follow_path: 4..}

  the robot is carried:
    at:
      1s: {robot: [3.5, 0]}
    expect: {result: success, time: 2s..2.2s}

  a goal follows one that has ended:
    at:
      1m: {goal: [4, 1]}
    expect: {result: success, time: 1m2s..1m2.2s, robot: [4, 1], counts: {follow_path: 2}}

  a selector hears its topic:
    topics: {planner_selector: Smac}
    expect:
      calls: [compute_path_to_pose: {planner_id: Smac}]

  parameters name the frames:
    parameters: {global_frame: odom, robot_base_frame: base_footprint}
    expect:
      result: success
      calls: [compute_path_to_pose: {goal.header.frame_id: odom}]

  a parameter file is read:
    params_file: params.yaml
    expect:
      result: success
      calls: [compute_path_to_pose: {goal.header.frame_id: world}]

  the tree offers services:
    tree: pausable.xml
    at:
      1s: {topics: {goal_update: [0, 3]}}
      2s: {call: pause}
      30s: {call: resume}
    expect:
      result: success
      time: 36s..37s
      calls:
        - cancel follow_path
        - compute_path_to_pose: {goal: [0, 3]}
