pkg_check_modules(popt REQUIRED IMPORTED_TARGET GLOBAL popt)

add_executable(splatwing_program
               main.c options.c progress.c report.c shared_options.c task_options.c
               bench.c corpus_info.c demo.c generate.c import.c info.c render.c scenes.c verify.c video.c
               compare.c eval.c host.c view.c ../examples/avoid_by_depth.c) # the demo flies the example
target_link_libraries(splatwing_program PRIVATE splatwing splatwing_viewer PkgConfig::libraries PkgConfig::popt m)
set_target_properties(splatwing_program PROPERTIES
                      OUTPUT_NAME splatwing
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
if(TARGET splatwing_window)
    add_dependencies(splatwing_program splatwing_window)
endif()
install(TARGETS splatwing_program)
