tree: resume.xml
distro: all
blackboard: {stops: [[1, 0], [1, 1], [0, 1]]}

scenarios:
  a spin turns only the rest:
    servers: {spin: {feedback: {angular_distance_traveled: -1}}}
    at: {500ms: pause, 1m: resume}
    expect:
      result: success
      calls: [spin, cancel spin, {spin: {target_yaw: -2}}]
  a drive goes only the rest, and what came before is not repeated:
    servers: {drive_on_heading: {feedback: {distance_traveled: 1.5}}}
    at: {1500ms: pause, 1m: resume}
    expect:
      result: success
      calls: [cancel drive_on_heading, {drive_on_heading: {target: {x: 0.5}}}]
      counts: {spin: 1}
  a sleep lasts only the rest:
    at: {5s: pause, 1m: resume}
    expect: {result: success, time: 66.9s..67.1s}
  a request is not made twice:
    servers: {clear: {after: 500ms}}
    at: {6200ms: pause, 1m: resume}
    expect: {result: success, counts: {clear: 1}}
  passed poses are left out:
    servers: {navigate_through_poses: {feedback: {number_of_poses_remaining: 1}}}
    at: {11s: pause, 1m: resume}
    expect: {result: success, time: 61s..63s, robot: [0, 1]}
  a cancel ends a paused tree:
    at: {500ms: pause, 1m: cancel}
    expect: {result: canceled, counts: {spin: 1, cancel spin: 1}}
