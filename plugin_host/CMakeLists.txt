# The host of C++ plugins: one program for each major version of BehaviorTree.CPP that is installed.
# The ROS package includes this folder. It also builds alone, for a navigator that came from elsewhere.
cmake_minimum_required(VERSION 3.20)
project(bt_plugin_host C CXX)

# Older releases have a blackboard that the host cannot hook.
# A build from source lists its build folder in the user's package registry, even if that is for another distribution.
find_package(behaviortree_cpp_v3 3.8.7 QUIET NO_CMAKE_PACKAGE_REGISTRY)
find_package(behaviortree_cpp 4.6 QUIET NO_CMAKE_PACKAGE_REGISTRY)
if(NOT behaviortree_cpp_v3_FOUND AND NOT behaviortree_cpp_FOUND)
  message(STATUS "Neither BehaviorTree.CPP 3.8.7 nor 4.6 or later is installed, so C++ plugins will not load")
  return()
endif()

foreach(package nav_msgs nav2_msgs rcl_action rclcpp rclcpp_action rosidl_typesupport_introspection_cpp tf2_ros)
  find_package(${package} REQUIRED)
endforeach()
find_package(nav2_util QUIET)

# Some packages export targets, and older ones only paths.
function(_bt_navigator_use target package)
  if(${package}_TARGETS)
    target_link_libraries(${target} PRIVATE ${${package}_TARGETS})
  else()
    target_include_directories(${target} SYSTEM PRIVATE ${${package}_INCLUDE_DIRS})
    target_link_libraries(${target} PRIVATE ${${package}_LIBRARIES})
  endif()
endfunction()

function(_bt_navigator_add_host major library)
  set(host bt_plugin_host${major})
  add_executable(${host} src/board.cpp src/fiber.cpp src/goals.cpp src/graph.cpp src/greeting.cpp src/libraries.cpp
    src/link.cpp src/main.cpp src/node.cpp src/values.cpp)
  target_compile_features(${host} PRIVATE cxx_std_17)
  target_compile_definitions(${host} PRIVATE BT_MAJOR=${major})
  # Exported, its hooks come before the libraries' own functions.
  set_target_properties(${host} PROPERTIES ENABLE_EXPORTS ON)
  target_compile_options(${host} PRIVATE -Wall -Wextra $<$<CONFIG:>:-O2>)
  foreach(package ${library} nav_msgs nav2_msgs rcl_action rclcpp rclcpp_action rosidl_typesupport_introspection_cpp tf2_ros)
    _bt_navigator_use(${host} ${package})
  endforeach()
  target_link_libraries(${host} PRIVATE ${CMAKE_DL_LIBS})
  # Nothing but the hooks may use these, and the hooks look them up by name.
  target_link_options(${host} PRIVATE LINKER:--no-as-needed)
  if(nav2_util_FOUND)
    _bt_navigator_use(${host} nav2_util)
    target_compile_definitions(${host} PRIVATE HAS_NAV2_UTIL)
  endif()
  install(TARGETS ${host} DESTINATION lib/bt_navigator)
endfunction()

if(behaviortree_cpp_v3_FOUND)
  _bt_navigator_add_host(3 behaviortree_cpp_v3)
endif()
if(behaviortree_cpp_FOUND)
  _bt_navigator_add_host(4 behaviortree_cpp)
endif()
