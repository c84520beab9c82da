<?xml version="1.0"?>
<package format="3">
  <name>survey_nodes</name>
  <version>0.1.0</version>
  <description>Behavior tree nodes in C++, written for Nav2's bt_navigator.</description>
  <maintainer email="maintainers@bt-navigator.example">The bt_navigator maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>nav2_behavior_tree</depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
