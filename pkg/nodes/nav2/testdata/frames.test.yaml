# A frame port that the tree leaves unset follows the navigator's parameter, on every distribution.
distro: all
parameters: {global_frame: site, robot_base_frame: rover/body, odom_topic: rover/odometry}
scenarios:
  the built-in tree: {goals: [[1, 0], [3, 0]], expect: success}
  every node that finds the robot: {tree: frames.xml, goal: [3, 0], expect: success}
