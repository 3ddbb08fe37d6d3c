# The volery program.

# volery-mpi, the manual's generator and the tests link these libraries. The commands call comm.h, so each
# executable also links one implementation of it: volery_comm_single, or its own.
volery_sources(sources *.c bench/*.c)
list(FILTER sources EXCLUDE REGEX "/(main|comm_single)\\.c$")
add_library(volery_commands STATIC ${sources})
add_library(volery_main OBJECT main.c)
add_library(volery_comm_single OBJECT comm_single.c)
add_executable(volery_program $<TARGET_OBJECTS:volery_main>)
foreach(target volery_commands volery_main volery_comm_single volery_program)
  volery_configure(${target})
endforeach()
target_link_libraries(volery_main PUBLIC volery_commands)
target_link_libraries(volery_comm_single PUBLIC volery_commands)
target_link_libraries(volery_program PRIVATE volery_comm_single)
if(WIN32)
  enable_language(RC)
  target_sources(volery_program PRIVATE windows.rc)
  set_source_files_properties(windows.rc PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/windows.manifest)
  # The 8 MB of stack that the other systems give.
  target_link_options(volery_program PRIVATE $<$<BOOL:${MINGW}>:LINKER:--stack,8388608>)
endif()
set_target_properties(volery_program PROPERTIES
  OUTPUT_NAME volery
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(RELATIVE_PATH page_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/volery)
set_source_files_properties(explore.c PROPERTIES COMPILE_DEFINITIONS PAGE_FROM_PROGRAM="${page_folder}")
add_subdirectory(view)
target_link_libraries(volery_commands PUBLIC volery_view volery_fit volery_image)
# The window calls back into the commands' shared code.
target_link_libraries(volery_view PRIVATE volery_commands)
