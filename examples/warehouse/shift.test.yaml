# yaml-language-server: $schema=../../schemas/scenarios.schema.json
nodes: nodes.yaml
distro: jazzy
send: {shift: {jobs: 1}}
topics:
  battery_status: {percentage: 0.8}
  door_open: true
publish:
  jobs: {name: aisle, stops: [[1, 0], [2, 0], [3, 0]]}

scenarios:
  does its jobs in order:
    send: {shift: {jobs: 2}}
    at:
      1s: {publish: {jobs: {name: bay, stops: [[0, 5]]}}}
    expect:
      result: success
      calls: [door, navigate_to_pose: {pose: [3, 0]}, brush: {data: false}, navigate_to_pose: {pose: [0, 5]}]
      counts: {navigate_to_pose: 4, spin: 4}
      blackboard: {jobs_done: 2}

  waits for the door:
    topics: {door_open: false}
    at:
      20s: {topics: {door_open: true}}
    expect: {result: success, time: 28s..31s}

  gives a job up if the door stays shut, and takes the next:
    send: {shift: {jobs: 2}}
    topics: {door_open: false}
    at:
      40s: {topics: {door_open: true}, publish: {jobs: {name: bay, stops: [[0, 5]]}}}
    expect:
      counts: {navigate_to_pose: 1}
      blackboard: {jobs_done: 1, jobs_failed: 1}

  docks on a low battery, and resumes at the stop that it had not finished:
    servers: {spin: {after: 10s}}
    at:
      20s: {topics: {battery_status: {percentage: 0.2}}}
      10m: {topics: {battery_status: {percentage: 1}}}
    timeout: 20m
    expect:
      result: success
      calls:
        - navigate_to_pose: {pose: [2, 0]}
        - brush: {data: false}
        - dock_robot
        - undock_robot
        - navigate_to_pose: {pose: [2, 0]}
      counts: {navigate_to_pose: 4}

  switches the brush off when the spin fails:
    servers: {spin: abort}
    expect:
      calls: [brush: {data: true}, brush: {data: false}]
      blackboard: {jobs_failed: 1}

  switches the brush off when it is canceled:
    servers: {spin: hang}
    at: {5s: cancel}
    expect:
      result: canceled
      calls: [brush: {data: true}, brush: {data: false}]

  switches the brush off for a pause:
    servers: {spin: [hang, succeed]}
    at: {5s: pause, 1m: resume}
    expect:
      result: success
      calls: [brush: {data: true}, brush: {data: false}, cancel spin, spin]
      counts: {navigate_to_pose: 3, spin: 4, brush: ..25}
