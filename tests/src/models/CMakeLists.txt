# The models, through the public interface.

volery_add_test(models_reference SOURCES test_reference.c LIBRARIES volery_reference)
volery_add_test(models_rules SOURCES test_rules.c LIBRARIES volery_test_support)
volery_add_test(models_wander SOURCES test_wander.c LIBRARIES volery_test_support)
volery_add_test(models_time_step SOURCES test_time_step.c LIBRARIES volery_test_support)
volery_add_test(models_variation SOURCES test_variation.c LIBRARIES volery_reference)

add_test(NAME models_reference_long COMMAND test_models_reference 24)
set_tests_properties(models_reference_long PROPERTIES LABELS slow TIMEOUT 1800)

if(VOLERY_PROGRAM)
  volery_add_pytest(models_science ${CMAKE_CURRENT_SOURCE_DIR})
endif()
