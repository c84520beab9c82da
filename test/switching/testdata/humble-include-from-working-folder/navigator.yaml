tree: trees/main.xml
distro: humble
goal: [1, 0]
scenarios:
  it loads: {expect: {result: success, calls: [wait]}}
