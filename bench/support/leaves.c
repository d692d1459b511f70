#include "support/leaves.h"

bench_text leaves_setting(const char *folder) {
    enum { SIDE = 256, CELL = 32 };
    tsr_error error;
    tsr_image *image = tsr_image_create(SIDE, SIDE, 1, TSR_UINT8, &error);
    bench_require(image != NULL, &error);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % CELL - CELL / 2;
        const int y = i / SIDE % CELL - CELL / 2;
        ((uint8_t *)image->pixels)[i] = (x + y) * (x + y) + 9 * (x - y) * (x - y) < 400 ? UINT8_MAX : 0;
    }
    const bench_text path = bench_format("%s/leaves.png", folder);
    bench_require(tsr_image_write(image, path.text, &error), &error);
    tsr_image_free(image);
    return bench_format("objects.leaves.material.opacity_map=%s", path.text);
}
