tree: trees/main.xml
distro: humble
scenarios:
  it loads: {expect: {result: success, calls: [wait]}}
