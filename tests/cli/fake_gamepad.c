// Preloaded in place of GLFW's call: a gamepad whose right stick is to the right, and whose left is half up.
typedef struct gamepad {
    unsigned char buttons[15];
    float left_x, left_y, right_x, right_y, triggers[2];
} gamepad;

int glfwGetGamepadState(int joystick, gamepad *state);
int glfwGetGamepadState(int joystick, gamepad *state) {
    *state = (gamepad){.left_x = 0.05f, .left_y = -0.56f, .right_x = 1};
    return joystick == 2;
}
