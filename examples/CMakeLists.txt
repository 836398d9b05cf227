add_executable(fly_and_look fly_and_look.c)
target_link_libraries(fly_and_look PRIVATE splatwing)

add_executable(attach attach.c)
target_link_libraries(attach PRIVATE splatwing)

add_library(avoid_by_depth MODULE avoid_by_depth.c)
target_include_directories(avoid_by_depth PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(avoid_by_depth PRIVATE m)
set_target_properties(avoid_by_depth PROPERTIES PREFIX "")
