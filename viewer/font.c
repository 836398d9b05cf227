#include "viewer/ui.h"

const uint8_t sw_font[] = {
#embed SW_FONT_FILE
};
const int sw_font_size = sizeof sw_font;
