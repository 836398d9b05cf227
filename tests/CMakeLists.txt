pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC splatwing PkgConfig::cmocka PkgConfig::libraries m)
target_compile_definitions(test_support PRIVATE SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared")

# Each tests/ROOM/test_NAME.c is a program, and the test ROOM.NAME.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${test_sources})
    string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1.\\2" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
    # Exit status 77: every case needs something that this machine lacks.
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_subdirectory(cli)
add_subdirectory(python)

add_subdirectory(renderer)
add_subdirectory(fuzz)
