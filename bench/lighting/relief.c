#include "lighting/lighting.h"

#include <math.h>

static const char SCENE[] = "bench/scenes/cobbles.yaml";

// The albedo layer tells which texel each pixel shows, whatever the light.
static double mean_albedo_error(const tsr_frame *reference, const tsr_frame *frame) {
    const tsr_image *expected = tsr_frame_layer(reference, TSR_LAYER_ALBEDO);
    const float *values = tsr_frame_layer(frame, TSR_LAYER_ALBEDO)->pixels;
    const int count = expected->width * expected->height * expected->channels;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += fabs((double)values[i] - (double)((const float *)expected->pixels)[i]);
    }
    return sum / count;
}

static void report_mode(tsr_context *context, const tsr_frame *reference, const char *name,
                        const char *const *overrides) {
    double ms = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        tsr_scene *scene = bench_scene(context, SCENE, overrides);
        const tsr_frame_stats stats = bench_statistics(context, scene);
        ms = fmin(ms, stats.render_ms + stats.shadow_ms);
        tsr_scene_free(scene);
    }
    tsr_scene *scene = bench_scene(context, SCENE, overrides);
    tsr_frame *frame = bench_frame(context, scene, 1U << TSR_LAYER_ALBEDO);
    tsr_difference difference;
    tsr_error error;
    bench_require(tsr_compare(context, tsr_frame_layer(reference, TSR_LAYER_COLOR),
                              tsr_frame_layer(frame, TSR_LAYER_COLOR), NULL, &difference, &error),
                  &error);
    printf("%-11s %13.4f %7.3f %9.1f\n", name, mean_albedo_error(reference, frame), difference.flip, ms);
    tsr_frame_free(frame);
    tsr_scene_free(scene);
}

void compare_relief_modes(tsr_context *context) {
    static const char *const modes[] = {"none", "parallax", "steep", "occlusion", "displace"};
    tsr_scene *displaced = bench_scene(context, SCENE, OVERRIDES("materials.cobbles.relief=displace"));
    tsr_frame *reference = bench_frame(context, displaced, 1U << TSR_LAYER_ALBEDO);
    printf("%-11s %13s %7s %9s   (against displacement, 1280x720)\n", "relief", "albedo error", "FLIP",
           "frame ms");
    report_mode(context, reference, "flat",
                OVERRIDES("materials.cobbles.normal_map=none", "materials.cobbles.height_map=none"));
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        report_mode(context, reference, modes[i],
                    OVERRIDES(bench_format("materials.cobbles.relief=%s", modes[i]).text));
    }
    tsr_frame_free(reference);
    tsr_scene_free(displaced);
}
