interfaces: [arm_msgs]

Errand:
  serve: errand
  type: arm_msgs/action/Pick
  role: mission
  tree: errand.xml
  goal: [item]
