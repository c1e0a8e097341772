raysplit_add_test(library.calls calls_test.c test_program)
raysplit_add_test(library.edits edits_test.c test_program)

# It links the shared library, as other programs do. `./dev races` also runs it under ThreadSanitizer.
add_executable(library.two_renderers two_renderers.c)
target_link_libraries(library.two_renderers PRIVATE raysplit::library Threads::Threads)
add_dependencies(library.two_renderers raysplit_cpu)
add_test(NAME library.two_renderers COMMAND library.two_renderers ${CMAKE_CURRENT_SOURCE_DIR}/scene.ini)
set_tests_properties(library.two_renderers PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 120)
