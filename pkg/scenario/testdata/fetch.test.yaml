tree: fetch.xml
nodes: nodes.yaml
distro: [humble, lyrical]
blackboard: {item: cup}
topics:
  battery_status: {percentage: 0.9}

scenarios:
  a server succeeds unless told otherwise:
    expect:
      result: success
      time: 1s..1.1s
      calls:
        - lamp: {data: true}
        - pick: {item: cup}
        - /speech: {data: done}
      blackboard: {picked: true, progress: null}

  results and feedback reach the blackboard:
    blackboard: {item: plate}
    servers:
      pick: {succeed: {weight: 0.25}, after: 3s, feedback: [{progress: 0.1}, {progress: 0.7}]}
    expect:
      time: 3s..3.1s
      calls: [pick: {item: plate}]
      blackboard: {weight: 0.25, progress: 0.7}

  successive calls get successive answers:
    servers:
      pick: [reject, abort, succeed]
    expect: {result: success, counts: {pick: 3}}

  the last answer repeats:
    servers:
      pick: [{reject: true, times: 2}, {abort: DROPPED}]
    expect:
      result: failure
      failed_node: Pick
      time: 1s..1.1s
      blackboard: {code: 7, picked: false}

  a service refuses:
    servers:
      lamp: {succeed: {success: false}}
    expect: {failed_node: SetLamp, counts: {pick: 0}}

  a service never replies:
    servers: {lamp: hang}
    expect: {failed_node: SetLamp, time: 1s..1.1s}

  a service vanishes:
    servers: {lamp: vanish}
    expect: {failed_node: SetLamp}

  a goal is canceled before it is accepted:
    servers:
      pick: {accept_after: 1500ms, hang: true}
    parameters: {default_server_timeout: 2000}
    at:
      1s: cancel
    expect: {result: canceled, time: 1.5s..1.6s, calls: [pick, cancel pick]}

  a server is slow to stop:
    servers:
      pick: {hang: true, stop_after: 2s}
    at:
      1s: cancel
    expect: {result: canceled, time: 3s..3.1s}

  a server vanishes for good:
    servers: {pick: vanish}
    expect: {result: failure, time: 11s..20s, counts: {pick: 1}}

  a server restarts:
    servers:
      pick: [{vanish: 2s}, succeed]
    expect: {result: success, counts: {pick: 2}}

  a server gets a new script:
    servers: {pick: abort}
    at:
      1500ms: {servers: {pick: succeed}, blackboard: {item: fork}}
    expect:
      result: success
      calls: [pick: {item: cup}, pick: {item: cup}, pick: {item: fork}]

  a topic repeats until it is silent:
    servers: {pick: hang}
    at:
      1m: {topics: {battery_status: silent}}
    expect:
      failed_node: IsBatteryOK
      time: 1m0.8s..1m1.1s
      calls: [pick, cancel pick]
