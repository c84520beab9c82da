# The goal that is sent is of the user's own type.
tree: tree.xml
nodes: [nodes.yaml]
distro: jazzy
scenarios:
  it parks:
    expect: {result: success, calls: [dock_robot: {dock_id: home}]}
