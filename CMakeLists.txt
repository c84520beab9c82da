# The ROS 2 package. Without ROS, use the Makefile.
cmake_minimum_required(VERSION 3.20)
project(bt_navigator C CXX)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
include(cmake/go_executable.cmake)

option(BT_NAVIGATOR_FASTDDS "Build on Fast DDS alone, in place of rclgo" OFF)
if(BT_NAVIGATOR_FASTDDS)
  bt_navigator_go_executable(bt_navigator TRANSPORT fastdds MODULE . PACKAGE ./cmd/bt_navigator)
else()
  bt_navigator_go_executable(bt_navigator TRANSPORT rclgo MODULE pkg/ros/rclgo PACKAGE ./cmd/bt_navigator)
endif()

add_subdirectory(plugin_host)

install(DIRECTORY trees launch schemas DESTINATION share/${PROJECT_NAME}
  FILES_MATCHING PATTERN "*.xml" PATTERN "*.yaml" PATTERN "*.json" PATTERN "*.launch.py"
  PATTERN bt_navigator_launch EXCLUDE PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/ros-cgo-env DESTINATION share/${PROJECT_NAME}/scripts)
install(DIRECTORY cmake/include DESTINATION share/${PROJECT_NAME}/cmake)
ament_python_install_package(bt_navigator_launch PACKAGE_DIR launch/bt_navigator_launch)

ament_package(CONFIG_EXTRAS cmake/go_executable.cmake)
