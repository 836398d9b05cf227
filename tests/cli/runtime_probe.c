// Stands in for ONNX Runtime, and says what its telemetry switch was at the moment of loading.
#include <stdio.h>
#include <stdlib.h>

[[gnu::constructor]] static void tell(void) {
    const char *value = getenv("ORT_DISABLE_TELEMETRY");
    fprintf(stderr, "loaded with ORT_DISABLE_TELEMETRY=%s\n", value ? value : "");
}
