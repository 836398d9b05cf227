# The viewer is a library beside the main one, and its window a module beside that: only the module needs OpenGL.
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(opengl IMPORTED_TARGET glfw3 gl)
find_file(SPLATWING_FONT DejaVuSans.ttf REQUIRED DOC "The viewer's font, which is built into it"
          PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF)

add_library(splatwing_viewer SHARED archive.c controls.c eye.c fix.c font.c frame.c insets.c layers.c live.c marks.c
            paint.c picture.c plots.c sidebar.c stage.c take.c ui.cpp view.c wishes.c)
target_compile_definitions(splatwing_viewer PRIVATE SW_FONT_FILE="${SPLATWING_FONT}"
                           SW_WINDOW_MODULE="libsplatwing_window.so")
target_link_libraries(splatwing_viewer PUBLIC splatwing PRIVATE PkgConfig::imgui PkgConfig::libraries OpenMP::OpenMP_C m)
set(targets splatwing_viewer)

if(opengl_FOUND)
    add_library(splatwing_window MODULE window.cpp)
    target_include_directories(splatwing_window SYSTEM PRIVATE ${imgui_INCLUDEDIR}/backends)
    # The viewer comes first, so that both share its ImGui and the archive adds only the backends.
    target_link_libraries(splatwing_window PRIVATE splatwing_viewer PkgConfig::imgui PkgConfig::opengl)
    list(APPEND targets splatwing_window)
else()
    message(STATUS "No GLFW or OpenGL: the viewer will write pictures and videos, but open no window")
endif()

set_target_properties(${targets} PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS ${targets} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
