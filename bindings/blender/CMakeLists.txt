# Assembles the Blender add-on in blender/volery_blender/ of the build folder, and zips it.

set(VOLERY_BLENDER_LIBRARIES "" CACHE STRING "Builds of the add-on's library for other systems, to put in its zip")
set(package ${CMAKE_CURRENT_BINARY_DIR}/volery_blender)

# The core's objects are named one by one, so that the functions which only Python calls are there too.
if(TARGET volery_shared)
  get_target_property(core_objects volery_shared SOURCES)
else()
  get_target_property(core_objects volery_static SOURCES)
endif()
add_library(volery_blender_library MODULE ${core_objects} bridge/bridge.c)
volery_configure(volery_blender_library)
target_compile_definitions(volery_blender_library PRIVATE VOLERY_BUILDING_SHARED)
target_link_libraries(volery_blender_library PRIVATE volery::volery
  $<$<PLATFORM_ID:Linux>:-Wl,--no-undefined> $<$<BOOL:${MINGW}>:-static>)

# The platform as an extension's manifest names it.
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} platform)
string(REGEX REPLACE "x86_64|amd64" x64 platform ${platform})
string(REPLACE aarch64 arm64 platform ${platform})
string(REPLACE darwin macos platform ${platform})
set_target_properties(volery_blender_library PROPERTIES PREFIX "" OUTPUT_NAME volery-${platform} C_VISIBILITY_PRESET hidden)

file(GLOB modules CONFIGURE_DEPENDS volery_blender/*.py)
set(files ${modules} ${PROJECT_SOURCE_DIR}/LICENSE ${VOLERY_BLENDER_LIBRARIES})
set(platforms ${VOLERY_BLENDER_LIBRARIES})
list(TRANSFORM platforms REPLACE ".*volery-([a-z0-9-]+)\\.[a-z]+$" "\\1")
list(PREPEND platforms ${platform})
list(JOIN platforms "\", \"" platforms)
configure_file(blender_manifest.toml.in blender_manifest.toml @ONLY)

add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/volery-blender.zip
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${files} blender_manifest.toml $<TARGET_FILE:volery_blender_library> ${package}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/volery-blender.zip --format=zip volery_blender
  DEPENDS ${files} ${CMAKE_CURRENT_BINARY_DIR}/blender_manifest.toml volery_blender_library
  VERBATIM)
add_custom_target(volery_blender ALL DEPENDS ${PROJECT_BINARY_DIR}/volery-blender.zip)
