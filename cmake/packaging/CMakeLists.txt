# The Debian packages, which the target `package` makes. scripts/package builds this folder.

cmake_minimum_required(VERSION 3.19)
project(volery_debian LANGUAGES C)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_INSTALL_PREFIX /usr)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME volery)
set(CMAKE_SKIP_RPATH ON)
foreach(part INSTALL PROGRAM SHARED)
  set(VOLERY_${part} ON CACHE BOOL "")
endforeach()
set(VOLERY_ZSH_FOLDER share/zsh/vendor-completions CACHE STRING "")
add_compile_options(-fstack-protector-strong -D_FORTIFY_SOURCE=2)
add_link_options(LINKER:-z,relro,-z,now,--as-needed)
add_subdirectory(../.. volery)

get_directory_property(version DIRECTORY ../.. DEFINITION PROJECT_VERSION)
if(NOT EXISTS ${volery_BINARY_DIR}/volery.html AND NOT VOLERY_PAGE)
  message(FATAL_ERROR "The package needs the explorer's page: build from a source archive, or with -DVOLERY_PAGE=ON")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_VERSION ${version})
set(CPACK_PACKAGE_CONTACT "Volery maintainers <maintainers@users.noreply.volery.example>")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/compress.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
# Each description begins with a summary of its own.
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")

# ffmpeg is started, and SDL, libhdf5, libzip, Assimp and OpenCL are loaded, only when needed, so a server can do without them.
set(CPACK_DEBIAN_VOLERY_PACKAGE_NAME volery)
set(CPACK_DEBIAN_VOLERY_PACKAGE_RECOMMENDS "ffmpeg, libsdl2-ttf-2.0-0, fonts-dejavu-core, libhdf5-103-1, libzip4, libassimp5, ocl-icd-libopencl1")
set(CPACK_DEBIAN_VOLERY_PACKAGE_SUGGESTS "volery-mpi, www-browser, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_VOLERY_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
set(CPACK_DEBIAN_VOLERY_DESCRIPTION [[fast, exact flocking engine
Volery flies boids, and the flocking models of the scientific literature,
with the same result on any processor and any number of threads. It draws
pictures and films, sweeps parameters and measures tracked animals.

This package has the program, the explorer for a browser, the manual, and
the C library with its headers.]])

# MPI brings dozens of libraries, so the program that links it has a package of its own.
set(CPACK_DEBIAN_MPI_PACKAGE_NAME volery-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "volery (= ${version}), openmpi-bin")
set(CPACK_DEBIAN_MPI_DESCRIPTION [[fast, exact flocking engine for clusters
volery-mpi flies one giant flock, or a sweep of parameters, on several
processes with Open MPI. It gives the same results as the program volery.]])

# CMake takes the date from SOURCE_DATE_EPOCH where that is set.
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(changelog.in changelog @ONLY)
set(notices copyright ${PROJECT_BINARY_DIR}/changelog)
install(FILES ${notices} DESTINATION share/doc/volery)
install(FILES lintian-overrides DESTINATION share/lintian/overrides RENAME volery)
if(TARGET volery_mpi)
  install(FILES ${notices} DESTINATION share/doc/volery-mpi COMPONENT mpi)
endif()

include(CPack)
