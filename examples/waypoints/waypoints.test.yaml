distro: jazzy
send: {follow_waypoints: {poses: [[1, 0], [1, 2]]}}

scenarios:
  visits each waypoint:
    expect:
      result: success
      calls: [navigate_to_pose: {pose: [1, 0]}, navigate_to_pose: {pose: [1, 2]}]
      robot: [1, 2]

  goes round again for each loop:
    send: {follow_waypoints: {poses: [[1, 0], [1, 2]], number_of_loops: 2}}
    expect: {result: success, counts: {navigate_to_pose: 6}}

  passes on why a waypoint was not reached:
    servers: {navigate_to_pose: [succeed, {abort: 105}]}
    expect: {result: failure, error_code: 105, blackboard: {index: 1}}
