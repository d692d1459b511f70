#include "support/rendering.h"

#include "base/hash.h"
#include "image/image.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void free_frame(void *frame) {
    tsr_frame_free(frame);
}

static const tsr_frame *render(fixture *test, const char *yaml, const char *overrides,
                               tsr_channel_type type) {
    const char *list[16];
    size_t count = 0;
    for (const char *rest = overrides; *rest && count < COUNT_OF(list); rest += strspn(rest, "; ")) {
        const int length = (int)strcspn(rest, ";");
        list[count++] = fixture_format(test, "%.*s", length, rest);
        rest += length;
    }
    // Paths in overrides start from the current folder.
    fixture_write(test, "test.scene.yaml", yaml);
    assert_int_equal(chdir(test->folder), 0);
    tsr_scene *scene = tsr_scene_load(test->context, "test.scene.yaml", list, count, &test->error);
    assert_ok(scene, test->error);
    tsr_render_options options = tsr_default_render_options();
    options.layers = (1U << TSR_LAYER_COUNT) - 1;
    options.color_type = options.layer_type = type;
    tsr_frame *frame = tsr_render(test->context, scene, &options, &test->error);
    tsr_scene_free(scene);
    assert_ok(frame, test->error);
    assert_ok(arena_defer(&test->memory, free_frame, frame, &test->error), test->error);
    return frame;
}

const tsr_frame *fixture_render(fixture *test, const char *yaml, const char *overrides) {
    return render(test, yaml, overrides, TSR_FLOAT);
}

const tsr_frame *fixture_render_bytes(fixture *test, const char *yaml, const char *overrides) {
    return render(test, yaml, overrides, TSR_UINT8);
}

float frame_value(const tsr_frame *frame, tsr_layer layer, int x, int y, int channel) {
    const tsr_image *image = tsr_frame_layer(frame, layer);
    if (x < 0 || x >= image->width || y < 0 || y >= image->height || channel >= image->channels) {
        fail_at(__FILE__, __LINE__, "(%d, %d) channel %d is outside the image", x, y, channel);
    }
    const int index = x * image->channels + channel;
    return image->type == TSR_FLOAT ? ((const float *)image_row(image, y))[index]
                                    : (float)((const uint8_t *)image_row(image, y))[index];
}

vec3 frame_vec3(const tsr_frame *frame, tsr_layer layer, int x, int y) {
    return (vec3){frame_value(frame, layer, x, y, 0), frame_value(frame, layer, x, y, 1),
                  frame_value(frame, layer, x, y, 2)};
}

uint64_t frame_hash(const tsr_frame *frame) {
    uint64_t hash = 0;
    for (tsr_layer layer = TSR_LAYER_COLOR; layer < TSR_LAYER_COUNT; layer++) {
        hash = hash_pair(hash, tsr_image_hash(tsr_frame_layer(frame, layer)));
    }
    return hash;
}

const char *fixture_format(fixture *test, const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof text - 1);
    const char *kept = arena_format(&test->memory, &test->error, "%s", text);
    assert_ok(kept, test->error);
    return kept;
}

void fixture_write_texture(fixture *test, const char *name, int side, vec3 (*paint)(float u, float v)) {
    tsr_image *image = tsr_image_create(side, side, 3, TSR_FLOAT, &test->error);
    assert_ok(image, test->error);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            ((vec3 *)image_row(image, y))[x] =
                paint(((float)x + 0.5F) / (float)side, ((float)y + 0.5F) / (float)side);
        }
    }
    assert_ok(tsr_image_write(image, fixture_path(test, name), &test->error), test->error);
    tsr_image_free(image);
}
