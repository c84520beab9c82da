cmake_minimum_required(VERSION 3.8)
project(gripper_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
rosidl_generate_interfaces(${PROJECT_NAME} action/Grip.action)
ament_package()
