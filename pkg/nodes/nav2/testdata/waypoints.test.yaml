# The built-in tree looks for passed waypoints every 3 s, and at 0.5 m/s the robot can cross one between two looks.
distro: all
scenarios:
  the robot does not turn back:
    goals: [[0.75, 0], [2.25, 0], [6, 0]]
    expect: {result: success, time: 11s..14s, robot: [6, 0]}
