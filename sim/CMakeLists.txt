target_sources(splatwing PRIVATE episode.c flight.c task.c trial.c)

add_executable(bench_flights EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/flights.c)
target_link_libraries(bench_flights PRIVATE splatwing m)
set_target_properties(bench_flights PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
