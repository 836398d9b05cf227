target_sources(splatwing PRIVATE layout.c)

# What pyproject.toml puts in a wheel, which can hold no links.
install(TARGETS splatwing_program DESTINATION splatwing/bin COMPONENT python EXCLUDE_FROM_ALL)
foreach(target splatwing_viewer splatwing_window)
    if(TARGET ${target})
        install(TARGETS ${target} DESTINATION splatwing/lib COMPONENT python EXCLUDE_FROM_ALL)
    endif()
endforeach()
install(PROGRAMS $<TARGET_FILE:splatwing> DESTINATION splatwing/lib RENAME $<TARGET_SONAME_FILE_NAME:splatwing>
        COMPONENT python EXCLUDE_FROM_ALL)
# As a plain file it would keep the build's search path, whose empty entry means the working folder.
install(CODE "file(RPATH_REMOVE FILE
              \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/splatwing/lib/$<TARGET_SONAME_FILE_NAME:splatwing>\")"
        COMPONENT python EXCLUDE_FROM_ALL)
