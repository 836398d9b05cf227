add_executable(fly_and_look fly_and_look.c)
target_link_libraries(fly_and_look PRIVATE splatwing)
