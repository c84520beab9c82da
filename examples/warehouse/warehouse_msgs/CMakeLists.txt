cmake_minimum_required(VERSION 3.8)
project(warehouse_msgs)

find_package(ament_cmake REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)
rosidl_generate_interfaces(${PROJECT_NAME} action/Shift.action msg/Job.msg DEPENDENCIES geometry_msgs)
ament_package()
