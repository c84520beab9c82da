# An ordinary Nav2 plugin package. Nothing in it knows of this navigator.
cmake_minimum_required(VERSION 3.20)
project(survey_nodes CXX)

find_package(ament_cmake REQUIRED)
find_package(nav2_behavior_tree REQUIRED)

foreach(library survey_nodes faulty_nodes)
  add_library(${library} SHARED ${library}.cpp)
  target_compile_features(${library} PRIVATE cxx_std_17)
  target_compile_definitions(${library} PRIVATE BT_PLUGIN_EXPORT)
  if(nav2_behavior_tree_TARGETS)
    target_link_libraries(${library} ${nav2_behavior_tree_TARGETS})
  else()
    ament_target_dependencies(${library} nav2_behavior_tree)
  endif()
  install(TARGETS ${library} DESTINATION lib)
endforeach()

ament_package()
