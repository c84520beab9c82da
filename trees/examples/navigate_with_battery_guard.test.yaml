tree: navigate_with_battery_guard.xml
distro: all
blackboard: {target_pose: [5, 0]}

scenarios:
  reaches the pose on a good battery:
    topics:
      battery_status: {percentage: 0.8}
    expect:
      result: success
      calls:
        - navigate_to_pose: {pose: [5, 0]}

  cancels the goal when the battery runs low:
    at:
      3s:
        topics:
          battery_status: {percentage: 0.1}
    expect:
      result: failure
      time: 3s..3.1s
      calls: [navigate_to_pose, cancel navigate_to_pose]

  does not set off on a low battery:
    topics:
      battery_status: {percentage: 0.1}
    expect:
      result: failure
      counts: {navigate_to_pose: 0}
