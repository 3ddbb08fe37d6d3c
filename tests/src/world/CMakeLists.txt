# Scenes and worlds, through the public interface.

foreach(subject place space start)
  volery_add_test(world_${subject} SOURCES test_${subject}.c LIBRARIES volery_test_support)
endforeach()
foreach(subject checkpoint commands game instances one_agent precision snapshot)
  volery_add_test(world_${subject} SOURCES test_${subject}.c LIBRARIES volery_test_support)
endforeach()
foreach(subject paths perching shapes)
  volery_add_test(world_${subject} SOURCES test_${subject}.c LIBRARIES volery_test_support)
endforeach()
volery_add_test(world_memory SOURCES test_memory.c LIBRARIES volery_test_support LABELS threads)

find_package(Threads REQUIRED)
volery_add_test(world_host SOURCES test_host.c LIBRARIES volery_test_support Threads::Threads LABELS threads)
