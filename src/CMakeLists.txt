# The core. Each *.wide.c file is compiled once for every instruction set and dimension.

option(VOLERY_EMULATE_AVX512 "Run the AVX-512 kernels through SIMDe, to test them on any processor" OFF)
set(VOLERY_LEAVE_OUT "" CACHE STRING "Vector instruction sets to leave out, for a smaller library")

file(GLOB plain_sources CONFIGURE_DEPENDS */*.c)
file(GLOB wide_sources CONFIGURE_DEPENDS */*.wide.c)
list(REMOVE_ITEM plain_sources ${wide_sources})
list(FILTER plain_sources EXCLUDE REGEX "/opencl/[^/]*$")

include(CheckCSourceCompiles)
function(volery_target_is result condition)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("#if !(${condition})\n#error no\n#endif\nint main(void) { return 0; }" ${result})
endfunction()

volery_target_is(VOLERY_FOR_X86_64 "defined(__x86_64__) || defined(_M_X64)")
volery_target_is(VOLERY_FOR_ARM64 "defined(__aarch64__) || defined(_M_ARM64)")
volery_target_is(VOLERY_FOR_WASM "defined(__wasm__)")

set(sets)
if(VOLERY_FOR_X86_64)
  list(APPEND sets sse2 avx2 avx512)
elseif(VOLERY_FOR_ARM64)
  list(APPEND sets neon)
elseif(VOLERY_FOR_WASM)
  list(APPEND sets wasm)
endif()
list(PREPEND sets scalar)
list(REMOVE_ITEM sets "" ${VOLERY_LEAVE_OUT})

set(flags_wasm -msimd128)
if(MSVC)
  set(flags_avx2 /arch:AVX2)
  set(flags_avx512 /arch:AVX512)
else()
  set(flags_avx2 -mavx2)
  set(flags_avx512 -mavx512f)
endif()
# gcc for Windows aligns the stack to 16 bytes only, yet spills wider vectors as if they were aligned (its bug
# 54412). From binutils 2.38 on, the assembler can turn those moves into ones that take any address.
if((WIN32 OR CYGWIN) AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND flags_avx2 -Wa,-muse-unaligned-vector-move)
  list(APPEND flags_avx512 -Wa,-muse-unaligned-vector-move)
endif()
if(VOLERY_EMULATE_AVX512)
  set(flags_avx512 -Wno-psabi)
endif()

list(TRANSFORM sets REPLACE ".+" "SET(\\0)\n" OUTPUT_VARIABLE set_lines)
string(JOIN "" set_lines ${set_lines})
file(CONFIGURE OUTPUT built_sets.def CONTENT "${set_lines}")

function(volery_add_core_objects target)
  add_library(${target} OBJECT ${ARGN})
  volery_configure(${target})
  target_include_directories(${target} PRIVATE . ../include ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${VOLERY_EMULATE_AVX512}>:VOLERY_EMULATE_AVX512>)
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
  # None changes a result. Without them gcc copies every integer sum twice for each pair, keeps the sort's
  # loops scalar, and passes structs of AVX-512 vectors through memory.
  set(tuning -fno-tree-pre -fno-trapping-math --param=sra-max-scalarization-size-Ospeed=2048)
  target_compile_options(${target} PRIVATE "$<$<C_COMPILER_ID:GNU>:${tuning}>")
  if(NOT VOLERY_FOR_WASM)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  set(objects ${objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

include(opencl/OpenCL.cmake)

set(objects)
volery_add_core_objects(volery_plain ${plain_sources})
target_include_directories(volery_plain SYSTEM PRIVATE ${opencl_headers})
foreach(simd IN LISTS sets)
  string(TOUPPER ${simd} upper)
  foreach(dimensions 2 3)
    set(target volery_${simd}_${dimensions}d)
    volery_add_core_objects(${target} ${wide_sources})
    target_compile_definitions(${target} PRIVATE SIMD_${upper} DIMENSIONS=${dimensions})
    target_compile_options(${target} PRIVATE ${flags_${simd}})
    # Most of the time to compile one of these files goes into the intrinsics' headers, so read those once.
    # A linter wants the files one by one.
    if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
  endforeach()
endforeach()

set(system_libraries)
if(NOT VOLERY_FOR_WASM AND NOT WIN32)
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads m ${opencl_libraries})
endif()

function(volery_add_core target kind)
  add_library(${target} ${kind} ${objects})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME volery LINKER_LANGUAGE C)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

volery_add_core(volery_static STATIC)
target_link_libraries(volery_static PUBLIC ${system_libraries})
add_library(volery::volery ALIAS volery_static)

if(VOLERY_SHARED)
  # A DLL gets objects of its own, or whatever linked the static library would export these functions too.
  if(WIN32)
    list(REMOVE_ITEM objects $<TARGET_OBJECTS:volery_plain>)
    volery_add_core_objects(volery_exported ${plain_sources})
    target_compile_definitions(volery_exported PRIVATE VOLERY_BUILDING_SHARED)
  endif()
  volery_add_core(volery_shared SHARED)
  target_link_libraries(volery_shared PRIVATE ${system_libraries})
  set_target_properties(volery_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  add_library(volery::shared ALIAS volery_shared)
endif()
