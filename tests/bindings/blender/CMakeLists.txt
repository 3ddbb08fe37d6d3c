# The Blender add-on, installed from this build's zip into a new profile of real Blender.

find_program(VOLERY_BLENDER_PROGRAM blender DOC "The Blender that the add-on is tested in")
if(TARGET volery_blender AND VOLERY_PROGRAM AND VOLERY_BLENDER_PROGRAM)
  foreach(test blender blender_slow)
    string(REPLACE "blender_" "" selection ${test})
    string(REPLACE "blender" "not slow" selection ${selection})
    add_test(NAME ${test} COMMAND ${VOLERY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${VOLERY_BLENDER_PROGRAM}
      ${PROJECT_BINARY_DIR}/volery-blender.zip -m ${selection})
    set_tests_properties(${test} PROPERTIES LABELS python TIMEOUT 900 ENVIRONMENT VOLERY=$<TARGET_FILE:volery_program>)
  endforeach()
  set_property(TEST blender_slow APPEND PROPERTY LABELS slow)
endif()
