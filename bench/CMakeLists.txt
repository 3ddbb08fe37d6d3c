# The counters of lane-pairs, which only scripts/benchmark builds: one for each set of vector instructions.

add_custom_target(lanes)
foreach(simd sse2 avx2 avx512 neon)
  set(kernels volery_${simd}_2d)
  if(TARGET ${kernels})
    add_executable(lanes_${simd} EXCLUDE_FROM_ALL lanes.wide.c)
    volery_configure(lanes_${simd})
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
      set_property(TARGET lanes_${simd} PROPERTY ${property} $<TARGET_PROPERTY:${kernels},${property}>)
    endforeach()
    target_link_libraries(lanes_${simd} PRIVATE volery::volery)
    add_dependencies(lanes lanes_${simd})
  endif()
endforeach()

# What read_tracks.py times.
if(VOLERY_PROGRAM)
  add_executable(read_tracks EXCLUDE_FROM_ALL read_tracks.c)
  volery_configure(read_tracks)
  target_link_libraries(read_tracks PRIVATE volery_import)
endif()

# Fish in a cave of many triangles.
add_executable(meshes EXCLUDE_FROM_ALL meshes.c)
volery_configure(meshes)
target_link_libraries(meshes PRIVATE volery::volery)
