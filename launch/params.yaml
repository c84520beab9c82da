# The parameters that most robots set, at their defaults. docs/navigator.md lists them all.
# The bt_navigator section of a Nav2 parameter file works as it is, in place of this file.
bt_navigator:
  ros__parameters:
    global_frame: map
    robot_base_frame: base_link
    odom_topic: odom
    transform_tolerance: 0.1  # s

    bt_loop_duration: 10  # ms between ticks
    default_server_timeout: 1000  # ms for an acknowledgement or a reply
    default_cancel_timeout: 3000  # ms for a canceled goal to end
    wait_for_service_timeout: 1000  # ms for a newly loaded tree's servers

    # Without these, Nav2's default trees run if they are installed, and otherwise the built-in ones.
    # default_nav_to_pose_bt_xml: /path/to/tree.xml
    # default_nav_through_poses_bt_xml: /path/to/tree.xml

    # Nodes of your own: declared in YAML, or Go plugins.
    # node_files: [/path/to/nodes.yaml]
    # plugin_lib_names: [my_nodes]
