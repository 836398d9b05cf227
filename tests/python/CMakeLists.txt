# Each test_NAME.py is the test python.NAME. Under the sanitizers, only the one that drives C of its own runs.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
set(environment SPLATWING_BUILD=${PROJECT_BINARY_DIR})
if(SPLATWING_SANITIZE)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND environment LD_PRELOAD=${runtime} ASAN_OPTIONS=detect_leaks=0) # Python itself leaks
    set(scripts test_envs.py)
endif()

foreach(script ${scripts})
    string(REGEX REPLACE "test_(.*)\\.py" "python.\\1" name ${script})
    add_test(NAME ${name}
             COMMAND ${SPLATWING_TEST_PYTHON} -m pytest -q -rs -p no:cacheprovider ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    # Exit status 5: the whole file needs a package that is not installed.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 5)
endforeach()
