bt_navigator:
  ros__parameters:
    use_sim_time: true
    global_frame: world
