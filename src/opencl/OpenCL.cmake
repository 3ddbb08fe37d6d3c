# Adds the OpenCL back end to `plain_sources`. It needs OpenCL's headers to build, and loads the library at run time.

option(VOLERY_OPENCL "Build the OpenCL back end, if OpenCL's headers are found" ON)
if(VOLERY_OPENCL AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  find_path(VOLERY_OPENCL_HEADERS CL/cl_icd.h DOC "The folder that has OpenCL's headers")
endif()
if(NOT VOLERY_OPENCL OR NOT VOLERY_OPENCL_HEADERS)
  list(APPEND plain_sources opencl/absent.c)
  return()
endif()

file(GLOB opencl_sources CONFIGURE_DEPENDS opencl/*.c)
list(FILTER opencl_sources EXCLUDE REGEX "/absent\\.c$")
file(GLOB embedded CONFIGURE_DEPENDS */*.[ch] */*.def opencl/device/*.cl ../include/volery/*.h)
add_custom_command(OUTPUT opencl_source.c BYPRODUCTS opencl_source.c.cl
  COMMAND ${CMAKE_COMMAND} -DSOURCES=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=opencl_source.c
    -P ${CMAKE_CURRENT_SOURCE_DIR}/opencl/embed.cmake
  DEPENDS opencl/embed.cmake ${embedded})
list(APPEND plain_sources ${opencl_sources} ${CMAKE_CURRENT_BINARY_DIR}/opencl_source.c)
set(opencl_headers ${VOLERY_OPENCL_HEADERS})
set(opencl_libraries ${CMAKE_DL_LIBS})
