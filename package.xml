<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>bt_navigator</name>
  <version>0.1.0</version>
  <description>A behavior tree navigator in Go that takes the place of nav2_bt_navigator.</description>
  <maintainer email="maintainers@bt-navigator.example">The bt_navigator maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- Go is not listed: the one that rosdep installs is too old. See docs/ros.md. -->
  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>

  <depend>rcl</depend>
  <depend>rcl_action</depend>
  <depend>rmw_implementation</depend>
  <depend>rosidl_typesupport_fastrtps_cpp</depend>

  <!-- For the host of C++ plugins. This brings the distribution's BehaviorTree.CPP, and all else that it uses. -->
  <depend>nav2_behavior_tree</depend>

  <!-- The rclgo build loads their type support when it runs. -->
  <exec_depend>action_msgs</exec_depend>
  <exec_depend>bond</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>lifecycle_msgs</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <test_depend>nav2_bringup</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>rclpy</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
