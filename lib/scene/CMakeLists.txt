# Scene files, links, checkpoints and the built-in scenes.

find_package(ZLIB REQUIRED)
volery_add_library(scene USES volery_import ZLIB::ZLIB)

# The list of names is a file too, so that removing a scene also regenerates the table.
file(GLOB scene_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.json)
file(GENERATE OUTPUT scene_files.txt CONTENT "${scene_files}")
add_custom_command(OUTPUT builtin_scenes.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/scenes -DOUTPUT=builtin_scenes.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_scenes.cmake
  DEPENDS embed_scenes.cmake ${scene_files} ${CMAKE_CURRENT_BINARY_DIR}/scene_files.txt
  VERBATIM)
target_sources(volery_scene PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtin_scenes.c)
