set(SPLATWING_TEST_PYTHON ${PROJECT_SOURCE_DIR}/.venv/bin/python
    CACHE FILEPATH "A Python with the packages of tests/requirements.txt, as scripts/test makes it")

add_executable(replay replay.c)
target_link_libraries(replay PRIVATE splatwing)

add_executable(manoeuvre manoeuvre.c)
target_link_libraries(manoeuvre PRIVATE splatwing m)

foreach(name fake_gamepad moody_policy runtime_probe witness_policy)
    add_library(${name} MODULE ${name}.c)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    set_target_properties(${name} PROPERTIES PREFIX "")
endforeach()

# Each test_NAME.py is the test cli.NAME.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script ${scripts})
    string(REGEX REPLACE "test_(.*)\\.py" "cli.\\1" name ${script})
    add_test(NAME ${name}
             COMMAND ${SPLATWING_TEST_PYTHON} -m pytest -q -rs -p no:cacheprovider ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT SPLATWING_BUILD=${PROJECT_BINARY_DIR})
endforeach()
