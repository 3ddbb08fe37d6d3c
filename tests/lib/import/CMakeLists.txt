add_executable(print_tracks print_tracks.c)
volery_configure(print_tracks)
target_link_libraries(print_tracks PRIVATE volery_import)

volery_add_pytest(import test_reading.py)
set_property(TEST import APPEND PROPERTY ENVIRONMENT PRINT_TRACKS=$<TARGET_FILE:print_tracks>)
volery_add_pytest(import_time_and_place test_time_and_place.py)
volery_add_pytest(import_layouts test_layouts.py)

# The same program as a build without libhdf5 and libzip makes it, so that every build can test that one.
add_executable(print_tracks_bare print_tracks.c ${PROJECT_SOURCE_DIR}/lib/import/hdf5_absent.c
               ${PROJECT_SOURCE_DIR}/lib/import/npz_absent.c)
volery_configure(print_tracks_bare)
target_link_libraries(print_tracks_bare PRIVATE volery_import)

if(VOLERY_HDF5 AND HDF5_FOUND AND VOLERY_NPZ AND LIBZIP_FOUND)
  volery_add_pytest(import_binary test_binary_formats.py)
  set_property(TEST import_binary APPEND PROPERTY ENVIRONMENT PRINT_TRACKS=$<TARGET_FILE:print_tracks>
               PRINT_TRACKS_BARE=$<TARGET_FILE:print_tracks_bare>)
endif()

volery_add_pytest(import_pictures test_pictures.py)
if(VOLERY_ASSIMP AND ASSIMP_FOUND)
  volery_add_pytest(import_meshes test_meshes.py)
endif()
