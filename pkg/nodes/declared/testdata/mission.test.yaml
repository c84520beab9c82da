tree: mission.xml
nodes: mission.yaml
distro: jazzy

scenarios:
  each message is taken once and in order, and the newest of too many is dropped:
    blackboard: {allowed: "1"}
    at:
      1s: {publish: {stops: {header.frame_id: a}}}
      2s: {publish: {stops: {header.frame_id: b}}}
      3s: {publish: {stops: {header.frame_id: c}}}
      4s: {publish: {stops: {header.frame_id: d}}}
    expect:
      failed_node: NextStops
      calls: [navigate_to_pose: {behavior_tree: a}, navigate_to_pose: {behavior_tree: b}, navigate_to_pose: {behavior_tree: c}]
      counts: {navigate_to_pose: 9}
      blackboard: {dropped: 1}
      robot: [3, 0, 1.57]
  a halted job goes on at its stop, ahead of later ones:
    blackboard: {allowed: "1"}
    at:
      1s: {publish: {stops: {header.frame_id: a}}}
      4s: {blackboard: {allowed: "0"}, publish: {stops: {header.frame_id: b}}}
      9s: {blackboard: {allowed: "1"}}
    expect:
      calls:
        - cancel navigate_to_pose
        - navigate_to_pose: {behavior_tree: a, pose: [2, 0]}
        - navigate_to_pose: {behavior_tree: b, pose: [1, 0]}
      counts: {navigate_to_pose: 7}
  a new job does not resume one that was given up:
    tree_id: GivesUp
    at:
      1s: {publish: {stops: {}}}
      2s: {publish: {stops: {}}}
    expect:
      calls: [cancel navigate_to_pose, navigate_to_pose: {pose: [1, 0]}]
  a velocity repeats for its duration, and ends in zero:
    tree_id: Creeps
    expect:
      result: success
      calls: [cmd_vel: {linear.x: 0.1}, cmd_vel: {linear.x: 0}]
      counts: {cmd_vel: 11}
  a pause stops a velocity, which then runs for the rest of its duration:
    tree_id: Creeps
    at: {1550ms: pause, 10s: resume}
    expect:
      time: 10.4s..10.5s
      calls: [cmd_vel: {linear.x: 0}, cmd_vel: {linear.x: 0.1}, cmd_vel: {linear.x: 0}]
  a cancel sends the stop message:
    tree_id: Sweeps
    blackboard: {urgent: "0"}
    at: {5s: cancel}
    expect:
      calls: [brush: {data: true}, brush: {data: false}]
      counts: {brush: 2}
  a halted branch does not switch off what its successor switched on:
    tree_id: Sweeps
    blackboard: {urgent: "0"}
    at: {5s: {blackboard: {urgent: "1"}}, 20s: cancel}
    expect:
      calls: [brush: {data: true}, brush: {data: true}, brush: {data: false}]
      counts: {brush: 3}
  ports match an existing tree:
    tree_id: Existing
    topics:
      lift/floor: 3
      imu: {orientation: {z: 1, w: 0}}
    expect:
      result: success
      calls:
        - spin: {target_yaw: 2}
        - zone: {points: [{x: 1, y: 2, z: 3}]}
        - mark: {header.frame_id: ""}
        - mark: {header.frame_id: map, pose.position.y: 5}
      robot: [0, 0, 3]
