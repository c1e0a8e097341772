# The package in python/, on the library of this build. Python would need the sanitizers' runtime loaded first.
if(RAYSPLIT_SANITIZE)
  return()
endif()
find_program(PYTEST NAMES pytest-3 pytest)
if(NOT PYTEST)
  message(STATUS "pytest was not found: the tests of the Python package are left out")
  return()
endif()
add_test(NAME python COMMAND ${PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set(python_environment ${test_environment} PYTHONPATH=${PROJECT_SOURCE_DIR}/python PYTHONDONTWRITEBYTECODE=1
  RAYSPLIT_LIBRARY=$<TARGET_FILE:raysplit_library> RENDER_PROGRAM=$<TARGET_FILE:render>)
set_tests_properties(python PROPERTIES ENVIRONMENT "${python_environment}" TIMEOUT 600)
