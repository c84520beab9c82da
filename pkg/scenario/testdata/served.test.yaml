nodes: [nodes.yaml, served.yaml]
distro: [humble, lyrical]
send: {errand: {item: cup}}

scenarios:
  a served action gets its goal:
    expect:
      result: success
      calls: [navigate_to_pose, pick: {item: cup}]

  a new goal does not repeat the drive:
    servers: {pick: {succeed: {}, after: 1m}}
    at:
      30s: {send: {errand: {item: plate}}}
    expect:
      result: success
      calls: [pick: {item: cup}, pick: {item: plate}]
      counts: {navigate_to_pose: 1}

  it is canceled:
    servers: {navigate_to_pose: hang}
    at:
      1s: cancel
    expect: {result: canceled, counts: {cancel navigate_to_pose: 1}}
