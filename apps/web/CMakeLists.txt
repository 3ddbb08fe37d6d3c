# The page's WebAssembly module: the JavaScript package's glue and drawing rules, and its own glue in core/.
# Configure this folder with -DCMAKE_TOOLCHAIN_FILE=../../cmake/wasm32-wasi.cmake.

cmake_minimum_required(VERSION 3.18)
project(volery_web LANGUAGES C)

add_subdirectory(../../bindings/js js)

volery_add_glue(explorer_glue core/*.c volery_render)
target_sources(explorer_glue PRIVATE ../../lib/image/quantize.c)
volery_add_module(explorer GLUE core_glue render_glue explorer_glue SCRIPTS ${render_scripts} src/*.ts src/*/*.ts)
