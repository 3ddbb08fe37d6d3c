# The OpenCL back end, on whichever device is best: PoCL, where there is no card. A device builds kernels for each
# model and set of features, which takes seconds, so the quick tests keep to a few.

if(NOT VOLERY_OPENCL OR NOT VOLERY_OPENCL_HEADERS)
  return()
endif()

# on_device(name VARIANT LABELS COMMAND...). Drivers keep memory until the process ends.
function(on_device name variant labels)
  add_test(NAME opencl_${name} COMMAND ${ARGN})
  set(environment VOLERY_TEST_DEVICE=opencl ASAN_OPTIONS=detect_leaks=0)
  if(variant)
    list(APPEND environment "VOLERY_TEST_VARIANT=${variant}")
  endif()
  set_tests_properties(opencl_${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${labels}" TIMEOUT 1800)
endfunction()

volery_add_test(opencl_device SOURCES test_device.c spy.c LIBRARIES volery_test_support)
set_tests_properties(opencl_device PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
on_device(self_test "" slow test_opencl_device the_self_test*)

file(STRINGS ../../determinism/flights.txt flights REGEX "^[^#]")
foreach(flight IN LISTS flights)
  separate_arguments(arguments UNIX_COMMAND "${flight}")
  list(POP_FRONT arguments name)
  if(name MATCHES "^(crowd_briefly|nearest_2d|hunt_3d|vicsek_2d)$")
    on_device(hash_${name} "" "" flight_hash --device ${arguments})
  elseif(NOT flight MATCHES "shape=(mesh|terrain|polygon)|kind=(path|shape)|perch")
    on_device(hash_${name} "" slow flight_hash --device ${arguments})
  endif()
endforeach()

on_device(all_pairs "proportional 2" "" test_space_grid *_lattice)
on_device(all_pairs_2d "proportional 2" slow test_space_grid)
on_device(all_pairs_3d "proportional 3" slow test_space_grid)
on_device(reference "proportional 2" "" test_models_reference 12 plain_flock*)
# Nearly every such world needs kernels of its own, which take PoCL up to a minute.
on_device(reference_3d "reynolds 3" slow test_models_reference 2 all_features*)
on_device(properties "" "" test_properties 2)
on_device(properties_long "" slow test_properties 22 2)

add_executable(build_options build_options.c)
volery_configure(build_options)
target_include_directories(build_options PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(build_options PRIVATE volery::volery)

if(VOLERY_PROGRAM AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  volery_add_pytest(opencl_program ${CMAKE_CURRENT_SOURCE_DIR})
  volery_add_pytest(opencl_program_full ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST opencl_program_full APPEND PROPERTY ENVIRONMENT VOLERY_FULL=1)
  set_property(TEST opencl_program_full APPEND PROPERTY LABELS slow)
endif()
