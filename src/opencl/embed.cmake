# Joins device/program.cl and all that it includes into one text, as an array in C.
# usage: cmake -DSOURCES=<src> -DOUTPUT=<file.c> -P embed.cmake. The text itself is left in <file.c>.cl.

cmake_minimum_required(VERSION 3.18)

# The prelude stands in for these, and for the C library's headers.
set(host_only base/comm.h base/compiler.h base/memory.h base/parallel.h base/parameter.h scene/settings.h
  geometry/mesh.h geometry/distance_field.h kernels/tree_search.h space/radius_query.h volery/assets.h volery/host.h volery/tables.h volery/world.h
  simd/avx2.h simd/avx512.h simd/neon.h simd/sse2.h simd/wasm.h)
set_property(GLOBAL PROPERTY seen ${host_only})

function(expand text result)
  string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
  string(REGEX REPLACE "#include <[^>]*>" "" text "${text}")
  set(done "")
  while(text MATCHES "#include \"([^\"]*)\"")
    set(name ${CMAKE_MATCH_1})
    string(FIND "${text}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${text}" 0 ${start} before)
    string(SUBSTRING "${text}" ${end} -1 text)
    set(included "")
    get_property(seen GLOBAL PROPERTY seen)
    if(name STREQUAL every_model)
      file(STRINGS ${SOURCES}/models/registry.def models REGEX "^MODEL")
      list(TRANSFORM models REPLACE "MODEL\\((.*)\\)" "#include \"models/\\1.wide.c\"\n")
      string(JOIN "" included ${models})
    elseif(name MATCHES "\\.def$" OR NOT name IN_LIST seen)
      set_property(GLOBAL APPEND PROPERTY seen ${name})
      if(name MATCHES "^volery/")
        set(name ../include/${name})
      endif()
      file(READ ${SOURCES}/${name} included)
    endif()
    expand("${included}" included)
    string(APPEND done "${before}${included}")
  endwhile()
  set(${result} "${done}${text}" PARENT_SCOPE)
endfunction()

expand("#include \"opencl/device/program.cl\"" program)
string(REGEX REPLACE "\n[ \n]+" "\n" program "${program}")
file(WRITE ${OUTPUT}.cl "${program}")
file(READ ${OUTPUT}.cl bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "extern const char vl_opencl_source[];\nconst char vl_opencl_source[] = {${bytes}0};\n")
