# What the tests that go through the public interface share.

add_library(volery_test_support STATIC counting_allocator.c flight.c meshes.c rich_scene.c vector.c)
volery_configure(volery_test_support)
target_include_directories(volery_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(volery_test_support PUBLIC volery::volery PkgConfig::CMOCKA m)
