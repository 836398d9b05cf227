target_sources(fuzz.replay PRIVATE seeds.c targets.c)

if(SPLATWING_FUZZ)
    # The parsers and what they call, and not the rest of the library.
    get_target_property(sources splatwing SOURCES)
    list(FILTER sources INCLUDE REGEX "^${PROJECT_SOURCE_DIR}/((core|imaging|scenes)/|.*/(camera|photo|pose|view)[^/]*$)")
    add_library(parsers STATIC ${sources})
    target_include_directories(parsers PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(parsers PRIVATE $<TARGET_PROPERTY:splatwing,COMPILE_DEFINITIONS>)
    target_compile_options(parsers PRIVATE -fsanitize=fuzzer-no-link)
    target_link_libraries(parsers PUBLIC PkgConfig::libraries OpenMP::OpenMP_C m)

    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
                    OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
    add_executable(fuzzer libfuzzer.c seeds.c targets.c ../support/bytes.c ../support/check.c ../support/splat_files.c)
    target_compile_definitions(fuzzer PRIVATE $<TARGET_PROPERTY:test_support,COMPILE_DEFINITIONS>)
    target_link_libraries(fuzzer PRIVATE parsers PkgConfig::cmocka ${libfuzzer} stdc++)
endif()
