# The fuzz targets, linked with the program's library. `fuzz_replay` runs their corpus; scripts/fuzz builds `fuzzer`.

if(NOT VOLERY_PROGRAM)
  return()
endif()

set(targets scene link options checkpoint asset start points tracks date pickle npz)
list(TRANSFORM targets APPEND .c OUTPUT_VARIABLE target_sources)
add_library(fuzz_targets STATIC ${target_sources} edits.c harness.c trial.c)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
# harness.c defines notice and exit_status, so the linker leaves out the library's status.c.
target_link_libraries(fuzz_targets PUBLIC volery_commands)

add_executable(fuzz_replay replay.c)
add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets volery_comm_single)
target_link_libraries(fuzzer PRIVATE fuzz_targets volery_comm_single -fsanitize=fuzzer)
foreach(part fuzz_targets fuzz_replay fuzzer)
  volery_configure(${part})
  # Only the product's edges guide the search, and are counted.
  target_compile_options(${part} PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>)
endforeach()

if(NOT (VOLERY_NPZ AND LIBZIP_FOUND))
  list(REMOVE_ITEM targets npz)
endif()
foreach(target IN LISTS targets)
  file(GLOB inputs CONFIGURE_DEPENDS corpus/${target}/*)
  add_test(NAME fuzz_${target} COMMAND fuzz_replay ${target} ${inputs})
  set_tests_properties(fuzz_${target} PROPERTIES TIMEOUT 300)
endforeach()
