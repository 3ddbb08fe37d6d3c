# A toolchain file for WebAssembly with SIMD, from Debian's clang, lld and wasi-libc. Node runs the programs.
# A module that a page calls into adds -mexec-model=reactor to its own link options.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT "-nostdlibinc -isystem /usr/include/wasm32-wasi -msimd128")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wno-unused-command-line-argument -Wl,--strip-debug")
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings ${CMAKE_CURRENT_LIST_DIR}/run-wasi.mjs)

# The SLP vectoriser of clang 14 never finishes on some plain loops for this target. The option has to come
# after -O3, which would turn it on again, so it cannot go with the flags above.
add_compile_options(-fno-slp-vectorize)

# Every engine with SIMD has these too. Without them, each conversion to an integer is a branch.
add_compile_options(-mnontrapping-fptoint -msign-ext)

# GNU ar cannot index WebAssembly objects.
find_program(CMAKE_AR NAMES llvm-ar-14 llvm-ar REQUIRED)
find_program(CMAKE_RANLIB NAMES llvm-ranlib-14 llvm-ranlib REQUIRED)

set(VOLERY_PROGRAM OFF CACHE BOOL "Build the volery program")
set(VOLERY_SHARED OFF CACHE BOOL "Build the shared library beside the static one")
