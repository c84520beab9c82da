tree: navigate_to_pose_w_replanning_and_recovery.xml
distro: lyrical
goal: [6, 0]

scenarios:
  replans while it drives:
    expect:
      result: success
      calls: [compute_path_to_pose, follow_path, compute_path_to_pose, update follow_path]
      counts: {follow_path: 1, cancel follow_path: 0}

  clears the global costmap when planning fails:
    servers:
      compute_path_to_pose: [{abort: NO_VALID_PATH}, succeed]
    expect:
      result: success
      calls: [compute_path_to_pose, global_costmap/clear_entirely_global_costmap, compute_path_to_pose, follow_path]
      counts: {spin: 0}

  tries every remedy, then blames the controller:
    servers:
      follow_path: {abort: FAILED_TO_MAKE_PROGRESS}
    expect:
      result: failure
      error_code: 105
      calls: [follow_path, local_costmap/clear_entirely_local_costmap, spin, wait, backup]
      failed_node: FollowPath

  tries no remedy for a goal outside the map:
    servers:
      compute_path_to_pose: {abort: GOAL_OUTSIDE_MAP}
    expect:
      result: failure
      error_code: 204
      counts: {compute_path_to_pose: 1, follow_path: 0, spin: 0}

  takes a new goal without stopping:
    at:
      2s: {goal: [1, 2]}
    expect:
      result: success
      time: 5s..9s
      counts: {cancel follow_path: 0}

  stops the robot when canceled:
    at:
      2s: cancel
    expect:
      result: canceled
      counts: {cancel follow_path: 1}

  neither spins nor backs up while the controller is gone:
    servers:
      follow_path: {vanish: 1h, after: 3s}
    expect:
      result: failure
      counts: {spin: 0, backup: 0}

  arrives if the controller restarts:
    servers:
      follow_path: [{vanish: 1s, after: 2s}, succeed]
    expect:
      result: success
      counts: {spin: 0, backup: 0}
