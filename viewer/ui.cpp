#include "viewer/ui.h"

#include <imgui.h>

namespace {

ImVec2 vec(sw_point point) { return {point.x, point.y}; }
sw_point point_of(ImVec2 vector) { return {vector.x, vector.y}; }
ImVec2 top_left(sw_rect rect) { return {rect.left, rect.top}; }
ImVec2 bottom_right(sw_rect rect) { return {rect.left + rect.width, rect.top + rect.height}; }
ImU32 colour(sw_ink ink) { return IM_COL32(ink.r, ink.g, ink.b, ink.a); }
ImDrawList &canvas() { return *ImGui::GetWindowDrawList(); }

sw_corner corner_of(const ImDrawVert &vertex) {
    const auto part = [&](int shift) { return static_cast<uint8_t>(vertex.col >> shift); };
    return {point_of(vertex.pos),
            point_of(vertex.uv),
            {part(IM_COL32_R_SHIFT), part(IM_COL32_G_SHIFT), part(IM_COL32_B_SHIFT), part(IM_COL32_A_SHIFT)}};
}

// GLFW's code for a letter is its capital.
int key_index(int key) {
    constexpr ImGuiKey NAMED[] = {ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_UpArrow,
                                  ImGuiKey_DownArrow, ImGuiKey_Escape};
    return ImGui::GetIO().WantTextInput ? -1
           : key <= SW_KEY_ESCAPE       ? ImGui::GetKeyIndex(NAMED[key - 1])
                                        : key;
}

} // namespace

void sw_ui_create() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
}

void sw_ui_destroy() { ImGui::DestroyContext(); }

void sw_ui_dress(float scale) {
    ImFontAtlas &fonts = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false, config.OversampleH = 2;
    fonts.AddFontFromMemoryTTF(const_cast<uint8_t *>(sw_font), sw_font_size, 15 * scale, &config);
    fonts.Build();
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowBorderSize = 0, style.FrameRounding = style.GrabRounding = 3,
    style.AntiAliasedLinesUseTex = false;
    style.Colors[ImGuiCol_WindowBg] = {0.09f, 0.1f, 0.12f, 1};
    style.ScaleAllSizes(scale);
}

void sw_ui_set_size(int width, int height) {
    ImGui::GetIO().DisplaySize = ImVec2(width, height);
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

void sw_ui_begin_frame() { ImGui::NewFrame(); }
void sw_ui_end_frame() { ImGui::Render(); }
sw_point sw_ui_size() { return point_of(ImGui::GetIO().DisplaySize); }
float sw_ui_em() { return ImGui::GetFontSize(); }

void sw_ui_each_triangle(void (*paint)(sw_image *target, const sw_triangle *triangle), sw_image *target) {
    sw_triangle triangle = {};
    unsigned char *font;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&font, &triangle.font_size[0], &triangle.font_size[1]);
    triangle.font = font;
    const ImDrawData &frame = *ImGui::GetDrawData();
    for (int i = 0; i < frame.CmdListsCount; i++)
        for (const ImDrawList &list = *frame.CmdLists[i]; const ImDrawCmd &command : list.CmdBuffer) {
            const ImVec4 clip = command.ClipRect;
            triangle.clip = {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y};
            triangle.image = static_cast<const sw_image *>(command.TextureId);
            for (unsigned index = 0; index < command.ElemCount; index++) {
                triangle.corner[index % 3] =
                    corner_of(list.VtxBuffer[command.VtxOffset + list.IdxBuffer[command.IdxOffset + index]]);
                if (index % 3 == 2) paint(target, &triangle);
            }
        }
}

void sw_ui_begin_panel(const char *name, sw_rect place, bool is_bare) {
    ImGui::SetNextWindowPos(top_left(place));
    ImGui::SetNextWindowSize({place.width, place.height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, is_bare ? ImVec2() : ImGui::GetStyle().WindowPadding);
    constexpr int BARE =
        ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | (is_bare ? BARE : 0));
    ImGui::PopStyleVar();
}

void sw_ui_end_panel() { ImGui::End(); }
void sw_ui_same_line(float at) { ImGui::SameLine(at); }
void sw_ui_enable(bool is_enabled) { ImGui::BeginDisabled(!is_enabled); }
void sw_ui_end_enable() { ImGui::EndDisabled(); }

bool sw_ui_section(const char *title, bool *is_open) {
    ImGui::SetNextItemOpen(*is_open);
    return *is_open = ImGui::CollapsingHeader(title);
}

void sw_ui_text(const char *text, sw_ink ink) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour(ink));
    ImGui::TextWrapped("%s", text);
    ImGui::PopStyleColor();
}

bool sw_ui_button(const char *label, float width) { return ImGui::Button(label, {width, 0}); }
bool sw_ui_checkbox(const char *label, bool *value) { return ImGui::Checkbox(label, value); }
bool sw_ui_radio(const char *label, bool is_chosen) { return ImGui::RadioButton(label, is_chosen); }
bool sw_ui_text_field(const char *label, char *text, size_t size) {
    return ImGui::InputText(label, text, size);
}

bool sw_ui_numbers(const char *label, float *values, int count) {
    return ImGui::InputScalarN(label, ImGuiDataType_Float, values, count, nullptr, nullptr, "%.4g",
                               ImGuiInputTextFlags_AutoSelectAll);
}

bool sw_ui_choice(const char *label, int *value, const char *any, const char *const *names) {
    if (!ImGui::BeginCombo(label, *value < 0 ? any : names[*value])) return false;
    const int before = *value;
    for (int i = any ? -1 : 0; i < 0 || names[i]; i++)
        if (ImGui::Selectable(i < 0 ? any : names[i], i == before)) *value = i;
    ImGui::EndCombo();
    return *value != before;
}

bool sw_ui_slider(const char *label, float *value, float low, float high, const char *format, float width) {
    if (width != 0) ImGui::SetNextItemWidth(width);
    return ImGui::SliderFloat(label, value, low, high, format, ImGuiSliderFlags_AlwaysClamp);
}

bool sw_ui_is_held() { return ImGui::IsItemActive(); }

bool sw_ui_list(size_t count, size_t *chosen, bool reveal, float height,
                sw_ink (*describe)(const void *user, size_t index, char *text, size_t size),
                const void *user) {
    if (!ImGui::BeginListBox("##list", {-1, height})) return false;
    const float line = ImGui::GetTextLineHeightWithSpacing(), top = line * static_cast<float>(*chosen);
    if (reveal && (top < ImGui::GetScrollY() || top + 2 * line > ImGui::GetScrollY() + height))
        ImGui::SetScrollY(top - height / 2);
    bool is_pressed = false;
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(count), line); clipper.Step();)
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            char text[160];
            ImGui::PushID(i);
            if (ImGui::Selectable("", static_cast<size_t>(i) == *chosen)) *chosen = i, is_pressed = true;
            ImGui::PopID();
            canvas().AddText(ImGui::GetItemRectMin(), colour(describe(user, i, text, sizeof text)), text);
        }
    ImGui::EndListBox();
    return is_pressed;
}

sw_mouse sw_ui_area(const char *name, sw_rect place) {
    if (place.width < 1 || place.height < 1) return {};
    ImGui::SetCursorScreenPos(top_left(place));
    const bool is_released =
        ImGui::InvisibleButton(name, {place.width, place.height}, ImGuiButtonFlags_MouseButtonMask_);
    const ImGuiIO &io = ImGui::GetIO();
    const bool is_over = ImGui::IsItemHovered(), is_active = ImGui::IsItemActive();
    const bool is_still = io.MouseDragMaxDistanceSqr[0] < io.MouseDragThreshold * io.MouseDragThreshold;
    return {point_of(io.MousePos),
            point_of(ImGui::IsItemActivated() ? ImVec2() : io.MouseDelta),
            is_over ? io.MouseWheel : 0,
            is_over,
            is_over && io.MouseClicked[0],
            is_released && io.MouseReleased[0] && is_still,
            is_over && io.MouseDoubleClicked[0],
            {is_active && io.MouseDown[0], is_active && (io.MouseDown[1] || io.MouseDown[2])}};
}

sw_rect sw_ui_room() {
    const ImVec2 from = ImGui::GetCursorScreenPos(), size = ImGui::GetContentRegionAvail();
    return {from.x, from.y, size.x, size.y};
}

bool sw_ui_key_is_down(int key) { return ImGui::IsKeyDown(key_index(key)); }
bool sw_ui_key_is_pressed(int key) { return ImGui::IsKeyPressed(key_index(key)); }

int sw_ui_typed(int index) {
    const ImGuiIO &io = ImGui::GetIO();
    return !io.WantTextInput && index < io.InputQueueCharacters.Size ? io.InputQueueCharacters[index] : 0;
}

void sw_ui_line(sw_point from, sw_point to, float thickness, sw_ink ink) {
    const ImVec2 ends[] = {vec(from), vec(to)};
    canvas().AddPolyline(ends, 2, colour(ink), ImDrawFlags_None, thickness);
}

void sw_ui_disc(sw_point centre, float radius, sw_ink ink) {
    canvas().AddCircleFilled(vec(centre), radius, colour(ink));
}

void sw_ui_box(sw_rect place, sw_ink ink) {
    canvas().AddRectFilled(top_left(place), bottom_right(place), colour(ink));
}

void sw_ui_label(sw_point top_left, const char *text, sw_ink ink, float wrap) {
    canvas().AddText(nullptr, 0, vec(top_left), colour(ink), text, nullptr, wrap);
}

sw_point sw_ui_label_size(const char *text, float wrap) {
    return point_of(ImGui::CalcTextSize(text, nullptr, false, wrap));
}

void sw_ui_image(sw_rect place, const sw_image *image) {
    canvas().AddImage(const_cast<sw_image *>(image), top_left(place), bottom_right(place));
}
