tree: patrol.xml
nodes: [nodes.yaml]
distro: all
robot: [1, 1]
topics:
  battery_status: {percentage: 0.8}

scenarios:
  visits each place in turn:
    expect:
      result: success
      calls:
        - navigate_to_pose: {pose: [5, 3.2]}
        - navigate_to_pose: {pose: [4.7, 1]}
        - navigate_to_pose: {pose: [1, 1]}
      counts: {navigate_to_pose: 3, charger: 0}

  docks on a low battery, then goes on where it left off:
    at:
      11s: {topics: {battery_status: {percentage: 0.25}}}
      30s: {topics: {battery_status: {percentage: 0.6}}}
      1m: {topics: {battery_status: {percentage: 1}}}
    expect:
      result: success
      time: 1m..1m30s
      calls:
        - navigate_to_pose: {pose: [4.7, 1]}
        - cancel navigate_to_pose
        - navigate_to_pose: {pose: [0.7, 3]}
        - charger: {data: true}
        - charger: {data: false}
        - navigate_to_pose: {pose: [4.7, 1]}
        - navigate_to_pose: {pose: [1, 1]}
      counts: {navigate_to_pose: 5}

  heads for the dock when the battery falls silent:
    at:
      1s: {topics: {battery_status: silent}}
      30s: cancel
    expect:
      result: canceled
      calls:
        - cancel navigate_to_pose
        - navigate_to_pose: {pose: [0.7, 3]}

  stays at the dock if the charger refuses:
    topics:
      battery_status: {percentage: 0.1}
    servers:
      charger: {succeed: {success: false}}
    expect:
      result: failure
      failed_node: ChargerOn
      counts: {navigate_to_pose: 1}

  gives up when a place cannot be reached:
    servers:
      navigate_to_pose: [succeed, abort]
    expect:
      result: failure
      failed_node: GoTo
      counts: {navigate_to_pose: 2}
