cmake_minimum_required(VERSION 3.20)
project(fresh_client CXX)

find_package(nav2_msgs REQUIRED)
find_package(rclcpp_action REQUIRED)

add_executable(fresh_client main.cpp)
target_compile_features(fresh_client PRIVATE cxx_std_17)
target_link_libraries(fresh_client rclcpp_action::rclcpp_action ${nav2_msgs_TARGETS})
