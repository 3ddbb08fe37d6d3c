volery_add_test(geometry_obstacles SOURCES test_obstacles.c LIBRARIES volery_test_support)
foreach(name mesh_queries surfaces shapes detours)
  volery_add_test(geometry_${name} SOURCES test_${name}.c LIBRARIES volery_test_support)
endforeach()
