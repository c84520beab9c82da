tree: dockrange.xml
distro: jazzy
topics:
  dock_pose: {header: {frame_id: map}, pose: {position: {x: 5}}}

scenarios:
  near the dock: {robot: [4, 0], expect: success}
  far from it: {robot: [0, 0], expect: failure}
  with a longer range: {robot: [0, 0], parameters: {dock_range: 6.0}, expect: success}
  with no word of the dock: {robot: [4, 0], topics: {dock_pose: silent}, expect: failure}
