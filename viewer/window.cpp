#include "viewer/window.h"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <stdio.h>
#include <string.h>

namespace {

GLFWwindow *window;
GLuint textures[8]; // more than a frame has pictures
char shown_title[512];

const char *failure() {
    static char reason[256];
    const char *description = nullptr;
    glfwGetError(&description);
    snprintf(reason, sizeof reason, "%s", description ? description : "GLFW gives no reason");
    glfwTerminate();
    return reason;
}

const char *open_window(int width, int height) {
    if (!glfwInit()) return failure();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3), glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0), glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    window = glfwCreateWindow(width, height, "Splatwing", nullptr, nullptr);
    if (!window) return failure();
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    int points;
    glfwGetWindowSize(window, &points, nullptr);
    sw_ui_dress(points > width ? static_cast<float>(points) / static_cast<float>(width) : 1);
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 150");
    glGenTextures(IM_ARRAYSIZE(textures), textures);
    return nullptr;
}

// As on a radio in mode 2: the left stick climbs and turns, and the right one moves.
sw_sticks read_sticks() {
    GLFWgamepadstate pad;
    for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; joystick++)
        if (glfwGetGamepadState(joystick, &pad))
            return {-pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_Y], -pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_X],
                    -pad.axes[GLFW_GAMEPAD_AXIS_LEFT_Y], -pad.axes[GLFW_GAMEPAD_AXIS_LEFT_X]};
    return {};
}

bool listen(double seconds, sw_sticks *sticks) {
    seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    *sticks = read_sticks();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    return !glfwWindowShouldClose(window);
}

ImTextureID upload(const sw_image *image, GLuint texture) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 image->rgb);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how ImGui's backend names a texture
    return reinterpret_cast<ImTextureID>(uintptr_t{texture});
}

void show(const char *title) {
    ImDrawData *frame = ImGui::GetDrawData();
    const GLuint *texture = textures;
    for (int i = 0; i < frame->CmdListsCount; i++)
        for (ImDrawCmd &command : frame->CmdLists[i]->CmdBuffer)
            if (command.TextureId != ImGui::GetIO().Fonts->TexID)
                command.TextureId = upload(static_cast<const sw_image *>(command.TextureId), *texture++);
    ImGui_ImplOpenGL3_RenderDrawData(frame);
    glfwSwapBuffers(window);
    if (strncmp(title, shown_title, sizeof shown_title - 1) == 0) return;
    snprintf(shown_title, sizeof shown_title, "%s", title);
    glfwSetWindowTitle(window, title);
}

void close_window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    glfwTerminate();
}

} // namespace

extern "C" const sw_window_calls sw_window_module = {open_window, listen, show, close_window};
