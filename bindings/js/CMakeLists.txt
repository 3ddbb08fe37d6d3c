# The package's WebAssembly modules: the core alone, and the core with the drawing rules for <volery-flock>.
# apps/web adds this folder, so that the page and the package share one build of the core.

# A browser without SIMD cannot load the module at all, so the scalar kernels would only weigh it down.
set(VOLERY_LEAVE_OUT scalar CACHE STRING "" FORCE)
add_subdirectory(../.. volery EXCLUDE_FROM_ALL)
add_subdirectory(../../lib/render render EXCLUDE_FROM_ALL)

# Every visitor downloads the module, so only the kernels and the grid are compiled for speed before size.
file(GLOB cold CONFIGURE_DEPENDS ${volery_SOURCE_DIR}/src/*/*.c)
list(FILTER cold EXCLUDE REGEX "\\.wide\\.c$|/src/space/[^/]*$")
set_source_files_properties(${cold} TARGET_DIRECTORY volery_plain
  PROPERTIES COMPILE_OPTIONS "-Os;-fno-slp-vectorize;-Wno-pass-failed")
list(FILTER cold INCLUDE REGEX "/src/(scene/[^/]*|world/(checkpoint|command)[^/]*)$")
set_source_files_properties(${cold} TARGET_DIRECTORY volery_plain
  PROPERTIES COMPILE_OPTIONS "-Oz;-fno-slp-vectorize;-Wno-pass-failed")

# volery_add_glue(NAME PATTERN LIBRARY...) makes the C functions that scripts call into an object library.
function(volery_add_glue name pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_library(${name} OBJECT ${sources})
  volery_configure(${name})
  target_include_directories(${name} PUBLIC ${volery_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# volery_add_module(NAME GLUE LIBRARY... SCRIPTS PATTERN...) makes NAME.wasm in the top build folder.
function(volery_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "GLUE;SCRIPTS")
  add_executable(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
  target_link_libraries(${name} PRIVATE ${module_GLUE})
  # At any other level, clang runs wasm-opt if it is installed, and that refuses a stripped module's SIMD.
  target_link_options(${name} PRIVATE
    -O0 -mexec-model=reactor -Wl,--export=malloc,--export=free,--strip-all,--compress-relocations
    -Wl,--stack-first,-z,stack-size=1048576,--max-memory=2147483648)

  # The module exports the functions that the scripts name, and the linker drops all that those do not reach.
  file(GLOB scripts CONFIGURE_DEPENDS ${module_SCRIPTS})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
  foreach(script IN LISTS scripts)
    file(READ ${script} text)
    string(REGEX MATCHALL "(volery|web)_[a-z0-9_]+" functions "${text}")
    list(TRANSFORM functions PREPEND -Wl,--export=)
    target_link_options(${name} PRIVATE ${functions})
  endforeach()
endfunction()

volery_add_glue(core_glue glue/*.c volery::volery)
volery_add_glue(render_glue glue/render/*.c volery_render)

set(src ${CMAKE_CURRENT_SOURCE_DIR}/src)
set(core_scripts ${src}/*.ts ${src}/scene/*.ts)
set(render_scripts ${core_scripts} ${src}/render/*.ts)
set(render_scripts ${render_scripts} PARENT_SCOPE)
volery_add_module(core GLUE core_glue SCRIPTS ${core_scripts})
volery_add_module(element GLUE core_glue render_glue SCRIPTS ${render_scripts} ${src}/element/*.ts)
