# bt_navigator_go_executable(NAME TRANSPORT rclgo|fastdds MODULE DIR PACKAGE PATH)
#
# Builds the main package PATH of the Go module in DIR against the sourced ROS 2
# install, and installs it where `ros2 run` looks. find_package(bt_navigator)
# offers it to packages that link nodes of their own. Beside it goes its twin
# NAME-goplugins, which it turns into to load Go plugins.
function(bt_navigator_go_executable name)
  cmake_parse_arguments(ARG "" "TRANSPORT;MODULE;PACKAGE" "" ${ARGN})
  get_filename_component(module "${ARG_MODULE}" ABSOLUTE)
  _bt_navigator_find_go("${module}")

  set(environment CGO_ENABLED=1)
  set(wrapper "")
  set(tags "")
  if(ARG_TRANSPORT STREQUAL "rclgo")
    set(wrapper "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/ros-cgo-env")
  elseif(ARG_TRANSPORT STREQUAL "fastdds")
    find_package(fastdds 3 QUIET)
    if(fastdds_FOUND)
      set(tags fastdds3)
      _bt_navigator_add_cgo_flags(environment fastdds fastcdr)
    else()
      find_package(fastrtps 2.6 REQUIRED CONFIG)
      _bt_navigator_add_cgo_flags(environment fastrtps fastcdr)
    endif()
  else()
    message(FATAL_ERROR "TRANSPORT must be rclgo or fastdds, not '${ARG_TRANSPORT}'")
  endif()
  if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    list(APPEND environment GOOS=linux GOARCH=arm64 "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}")
  endif()

  # Go stops if it cannot ask git for the commit, as in a container that does not own the clone.
  execute_process(COMMAND git rev-parse HEAD WORKING_DIRECTORY "${module}"
    RESULT_VARIABLE no_commit OUTPUT_QUIET ERROR_QUIET)
  set(stamp auto)
  if(no_commit)
    set(stamp false)
  endif()

  # The target always runs, since only Go knows what is out of date. With -trimpath, Go plugins would not load.
  set(executable "${CMAKE_CURRENT_BINARY_DIR}/go/${name}")
  set(build "${CMAKE_COMMAND}" -E env ${environment} ${wrapper} "${GO_EXECUTABLE}" build "-buildvcs=${stamp}")
  add_custom_target(${name}_go ALL
    COMMAND ${build} "-tags=${tags}" -o "${executable}" "${ARG_PACKAGE}"
    COMMAND ${build} "-tags=${tags},goplugins" -trimpath=false -o "${executable}-goplugins" "${ARG_PACKAGE}"
    WORKING_DIRECTORY "${module}"
    COMMENT "Building ${name} on ${ARG_TRANSPORT}"
    VERBATIM)
  install(PROGRAMS "${executable}" "${executable}-goplugins" DESTINATION lib/${PROJECT_NAME})
endfunction()

# Appends to a list of environment variables those that let cgo find some imported targets.
function(_bt_navigator_add_cgo_flags list)
  set(include_flags "$ENV{CGO_CPPFLAGS}")
  set(link_flags "$ENV{CGO_LDFLAGS}")
  foreach(library IN LISTS ARGN)
    # Quoted as the go command reads them, so that a path may hold spaces.
    set(folders "$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>")
    string(APPEND include_flags " $<$<BOOL:${folders}>:'-I$<JOIN:${folders},' '-I>'>")
    string(APPEND link_flags " '-L$<TARGET_FILE_DIR:${library}>'")
  endforeach()
  set(${list} ${${list}} "CGO_CPPFLAGS=${include_flags}" "CGO_LDFLAGS=${link_flags}" PARENT_SCOPE)
endfunction()

# Sets GO_EXECUTABLE to a go command that can build the module.
function(_bt_navigator_find_go module)
  file(STRINGS "${module}/go.mod" directive REGEX "^go ")
  string(REGEX MATCH "[0-9.]+" needed "${directive}")

  find_program(GO_EXECUTABLE go PATHS /usr/local/go/bin NO_CMAKE_FIND_ROOT_PATH)
  set(problem "no go command was found")
  if(GO_EXECUTABLE)
    # Asked inside the module, Go 1.21 and later answer for the toolchain that they would switch to.
    execute_process(COMMAND "${GO_EXECUTABLE}" env GOVERSION WORKING_DIRECTORY "${module}"
      OUTPUT_VARIABLE answer ERROR_VARIABLE complaint OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(REGEX MATCH "[0-9]+(\\.[0-9]+)+" found "${answer}")
    if(found VERSION_GREATER_EQUAL needed)
      return()
    endif()
    set(problem "${GO_EXECUTABLE} answers: ${answer} ${complaint}")
  endif()

  unset(GO_EXECUTABLE CACHE) # so that the next build looks again
  message(FATAL_ERROR "${PROJECT_NAME} needs Go ${needed} or later, but ${problem}\n"
    "Ubuntu's golang package is too old. Install Go as https://go.dev/doc/install says, and build again after\n"
    "  export PATH=/usr/local/go/bin:$PATH")
endfunction()
