# Humble has no DockRobot node, so there this calls the tree.
tree: tree.xml
distro: humble
scenarios:
  it backs up: {expect: {result: success, calls: [backup]}}
