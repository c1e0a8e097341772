# The installed tree, as its users and the writers of plugins meet it. They would need the sanitizers' flags.
if(RAYSPLIT_SANITIZE)
  return()
endif()
foreach(step tree example tutorial embed)
  add_test(NAME install.${step}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/steps.sh ${step} ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/scratch)
  set_tests_properties(install.${step} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 1800)
endforeach()
set_tests_properties(install.tree PROPERTIES FIXTURES_SETUP installed COST 900)
set_tests_properties(install.example install.tutorial install.embed PROPERTIES FIXTURES_REQUIRED installed COST 800)
