#include "lighting/lighting.h"
#include "support/terrain.h"

#include <math.h>

static double frame_ms(tsr_context *context, const char *mesh_setting, int samples, const char *shadows) {
    tsr_scene *scene =
        bench_scene(context, "bench/scenes/dense.yaml",
                    OVERRIDES(mesh_setting, bench_format("image.samples=%d", samples).text, shadows));
    tsr_context_trim(context, 0); // so that its shadow maps are drawn anew
    const tsr_frame_stats stats = bench_statistics(context, scene);
    tsr_scene_free(scene);
    return stats.render_ms + stats.shadow_ms;
}

void time_shadowed_sun(tsr_context *context, const char *folder) {
    const bench_text mesh_setting =
        bench_format("objects.terrain.mesh=%s", terrain_file(folder, 1000 * 1000).text);
    for (int samples = 4; samples > 0; samples /= 4) {
        double plain = HUGE_VAL;
        double shadowed = HUGE_VAL;
        for (int round = 0; round < ROUNDS; round++) {
            plain = fmin(plain, frame_ms(context, mesh_setting.text, samples, "lights.sun.shadows=none"));
            shadowed =
                fmin(shadowed, frame_ms(context, mesh_setting.text, samples, "lights.sun.shadows=map"));
        }
        printf("1M triangles at 1920x1080x%d: %.1f ms, and %.1f ms with the sun's shadows\n", samples, plain,
               shadowed);
        bench_at_most("per cent that the shadows add", 100 * (shadowed / plain - 1), 60);
    }
}

typedef struct shadow_case {
    const char *path, *subject, *floor, *light;
} shadow_case;

static tsr_frame *render_lit(tsr_context *context, const shadow_case *setup, const char *method) {
    const bench_text lights = bench_format("lights=[{%s, shadows: %s}]", setup->light, method);
    tsr_scene *scene = bench_scene(context, setup->path,
                                   OVERRIDES("image.samples=1", "ao.method=none", "ambient.intensity=0",
                                             "camera={position: [3, 2.5, 4], target: [0, 0.5, 0]}",
                                             setup->floor, lights.text, setup->subject));
    tsr_frame *frame = bench_linear_frame(context, scene);
    tsr_scene_free(scene);
    return frame;
}

// A pixel is in shadow where it has under half of the light that it has without shadows.
static double intersection_over_union(tsr_context *context, const shadow_case *setup) {
    tsr_frame *frames[] = {render_lit(context, setup, "none"), render_lit(context, setup, "map"),
                           render_lit(context, setup, "traced")};
    const tsr_image *full = tsr_frame_layer(frames[0], TSR_LAYER_COLOR);
    const float *mapped = tsr_frame_layer(frames[1], TSR_LAYER_COLOR)->pixels;
    const float *traced = tsr_frame_layer(frames[2], TSR_LAYER_COLOR)->pixels;
    double both = 0;
    double either = 0;
    for (int i = 0; i < full->width * full->height * full->channels; i += full->channels) {
        const float half = 0.5F * ((const float *)full->pixels)[i];
        both += mapped[i] < half && traced[i] < half;
        either += mapped[i] < half || traced[i] < half;
    }
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        tsr_frame_free(frames[i]);
    }
    return both / either;
}

static void compare_on(tsr_context *context, const char *name, const char *path, const char *subject) {
    static const char *const lights[] = {"type: directional, direction: [1, -1.6, 0.3]",
                                         "type: spot, position: [-2, 4, -0.5], target: [0, 0, 0]",
                                         "type: point, position: [-1.5, 3, -0.5]"};
    double least = 1;
    printf("shadow maps against rays, %s:", name);
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        const double narrow = intersection_over_union(
            context, &(shadow_case){path, subject, "objects.floor.size=8", lights[i]});
        const double wide = intersection_over_union(
            context, &(shadow_case){path, subject, "objects.floor.size=800", lights[i]});
        printf(" %s %.3f (wide floor %.3f)", (const char *[]){"sun", "spot", "point"}[i], narrow, wide);
        least = fmin(least, fmin(narrow, wide));
    }
    printf("\n");
    bench_at_least("the least intersection over union", least, 0.95);
}

void compare_shadow_methods(tsr_context *context, const char *model) {
    compare_on(context, "slats", "bench/scenes/slats.yaml", NULL);
    if (model) {
        compare_on(context, "bunny", "bench/scenes/model.yaml",
                   bench_format("objects.model.mesh=%s", model).text);
    } else {
        puts("the bunny is left out: ASSETS does not name a folder that holds it");
    }
}
