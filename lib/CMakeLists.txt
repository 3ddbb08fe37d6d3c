# What the front ends share, from the lowest layer up. None of it prints or exits.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

foreach(folder os text statistics import scene render image plot export sweep analysis fit)
  add_subdirectory(${folder})
endforeach()
