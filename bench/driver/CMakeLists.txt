# The benchmark's drivers. This is a project of its own, so that it can be built against any revision's library.

cmake_minimum_required(VERSION 3.18)
project(volery_driver LANGUAGES C)

set(VOLERY_SOURCE "" CACHE PATH "The source tree of the revision to time")
set(VOLERY_LIBRARY "" CACHE FILEPATH "Its static library, if that is already built")
get_filename_component(root ../.. ABSOLUTE)

add_library(timed INTERFACE)
target_include_directories(timed INTERFACE ${root})
if(VOLERY_LIBRARY)
  find_package(Threads REQUIRED)
  target_include_directories(timed INTERFACE ${VOLERY_SOURCE}/include)
  target_link_libraries(timed INTERFACE ${VOLERY_LIBRARY} Threads::Threads m)
else()
  add_subdirectory(${VOLERY_SOURCE} volery EXCLUDE_FROM_ALL)
  target_link_libraries(timed INTERFACE volery::volery)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  target_link_options(timed INTERFACE -Wl,-z,stack-size=1048576)
endif()

add_executable(engine main.c engine.c)
target_link_libraries(engine PRIVATE timed)
add_executable(frame EXCLUDE_FROM_ALL frame.c)
target_link_libraries(frame PRIVATE timed)

add_executable(baseline EXCLUDE_FROM_ALL main.c baseline.c ${root}/apps/cli/bench/baseline.c)
target_include_directories(baseline PRIVATE ${root} ${root}/include)
target_link_libraries(baseline PRIVATE m)

include(${root}/cmake/Flags.cmake)
volery_configure(engine)
volery_configure(frame)
volery_configure(baseline)
