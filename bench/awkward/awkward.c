// Holds shadow maps, AO, cut-outs and far coordinates to their references, on scenes that are awkward for
// them. The pictures stay in FOLDER, to be looked at.
//
// Usage: awkward FOLDER [ASSETS]
#include "support/leaves.h"

#include <math.h>
#include <stdlib.h>

#define SCENES "bench/awkward/scenes/"
#define SIZE "image.width=480", "image.height=270"

enum { MAX_OVERRIDES = 16 };

typedef struct subject {
    const char *name, *path;
    const char *settings[2]; // may be NULL
} subject;

typedef struct session {
    tsr_context *context;
    const char *folder;
} session;

static const struct {
    const char *name, *keys;
} LIGHTS[] = {
    {"sun", "type: directional, direction: [1, -1.1, -0.4], intensity: 3"},
    {"soft sun", "type: directional, direction: [1, -1.1, -0.4], intensity: 3, size: 3"},
    {"low sun", "type: directional, direction: [0.4, -0.02, -1], intensity: 40"},
    {"lamp", "type: point, position: [-1.5, 5, 1], intensity: 60"},
};

static tsr_scene *load(const session *run, const subject *tried, const char *const *overrides) {
    const char *all[MAX_OVERRIDES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(tried->settings) && tried->settings[i]; i++) {
        all[count++] = tried->settings[i];
    }
    for (; *overrides; overrides++) {
        all[count++] = *overrides;
    }
    return bench_scene(run->context, tried->path, all);
}

static tsr_frame *render(const session *run, const subject *tried, const char *const *overrides) {
    tsr_scene *scene = load(run, tried, overrides);
    tsr_frame *frame = bench_frame(run->context, scene, 0);
    tsr_scene_free(scene);
    return frame;
}

static const tsr_image *color_of(const tsr_frame *frame) {
    return tsr_frame_layer(frame, TSR_LAYER_COLOR);
}

static void keep_picture(const session *run, const tsr_frame *frame, const char *name) {
    tsr_error error;
    bench_require(
        tsr_image_write(color_of(frame), bench_format("%s/awkward %s.png", run->folder, name).text, &error),
        &error);
}

static int level_at(const tsr_frame *frame, int pixel, int channel) {
    return ((const uint8_t *)color_of(frame)->pixels)[pixel * color_of(frame)->channels + channel];
}

static int pixel_count(const tsr_frame *frame) {
    return color_of(frame)->width * color_of(frame)->height;
}

static double percent_apart(const tsr_frame *a, const tsr_frame *b, int levels) {
    int count = 0;
    for (int i = 0; i < pixel_count(a); i++) {
        bool differs = false;
        for (int channel = 0; channel < 3; channel++) {
            differs |= abs(level_at(a, i, channel) - level_at(b, i, channel)) > levels;
        }
        count += differs;
    }
    return 100.0 * count / pixel_count(a);
}

// Without ambient light. A pixel is in shadow where it has under half of the light that it has without
// shadows, which is 0.73 of the level.
static double intersection_over_union(tsr_frame *const frames[3]) {
    double both = 0;
    double either = 0;
    for (int i = 0; i < pixel_count(frames[0]); i++) {
        const double half = 0.73 * level_at(frames[0], i, 1);
        both += level_at(frames[1], i, 1) < half && level_at(frames[2], i, 1) < half;
        either += level_at(frames[1], i, 1) < half || level_at(frames[2], i, 1) < half;
    }
    return both / either;
}

static void check_shadows(const session *run, const subject *tried) {
    static const char *const methods[] = {"none", "map", "traced"};
    for (size_t light = 0; light < COUNT_OF(LIGHTS); light++) {
        tsr_frame *frames[COUNT_OF(methods)];
        for (size_t i = 0; i < COUNT_OF(methods); i++) {
            const bench_text lights =
                bench_format("lights=[{%s, shadows: %s}]", LIGHTS[light].keys, methods[i]);
            frames[i] = render(
                run, tried,
                OVERRIDES(SIZE, "ao.method=none", "ambient.intensity=0", "image.tonemap=none", lights.text));
        }
        const bench_text name = bench_format("%s, %s", tried->name, LIGHTS[light].name);
        keep_picture(run, frames[1], name.text);
        bench_at_most(bench_format("%s: per cent of pixels over 24 levels from traced", name.text).text,
                      percent_apart(frames[1], frames[2], 24), 2);
        bench_at_least(bench_format("%s: intersection over union", name.text).text,
                       intersection_over_union(frames), 0.97);
        for (size_t i = 0; i < COUNT_OF(methods); i++) {
            tsr_frame_free(frames[i]);
        }
    }
}

static void check_closed_box(const session *run) {
    int brightest = 0;
    for (size_t light = 0; light < COUNT_OF(LIGHTS); light++) {
        const bench_text lights = bench_format("lights=[{%s}]", LIGHTS[light].keys);
        tsr_frame *frame = render(run, &(subject){.path = SCENES "closed.yaml"},
                                  OVERRIDES(SIZE, "ao.method=none", lights.text));
        for (int i = 0; i < pixel_count(frame); i++) {
            brightest = level_at(frame, i, 1) > brightest ? level_at(frame, i, 1) : brightest;
        }
        tsr_frame_free(frame);
    }
    bench_at_most("the brightest level inside a closed box", brightest, 0);
}

// The scene as the first of a list of objects, moved by `offset` with its camera.
static tsr_frame *render_among(const session *run, const subject *tried, const double offset[3],
                               const char *others) {
    const bench_text objects = bench_format("objects=[{include: %s, translate: [%.1f, %.1f, %.1f]}%s]",
                                            tried->path, offset[0], offset[1], offset[2], others);
    const bench_text camera =
        bench_format("camera={position: [%.1f, %.1f, %.1f], target: [%.1f, %.1f, %.1f]}", offset[0] + 3.1,
                     offset[1] + 2.6, offset[2] + 4.2, offset[0], offset[1] + 0.6, offset[2]);
    return render(
        run, &(subject){.path = SCENES "empty.yaml"},
        OVERRIDES(SIZE, objects.text, camera.text, bench_format("lights=[{%s}]", LIGHTS[1].keys).text));
}

static void check_steadiness(const session *run, const subject *tried) {
    static const double here[3] = {0, 0, 0};
    static const double far_out[3] = {500000, 100, 5000000};
    tsr_frame *plain = render_among(run, tried, here, "");
    tsr_frame *with_pebble =
        render_among(run, tried, here, ", {shape: sphere, radius: 0.05, translate: [40, 0.05, 60]}");
    tsr_frame *moved = render_among(run, tried, far_out, "");
    keep_picture(run, moved, bench_format("%s, moved", tried->name).text);
    bench_at_most(bench_format("%s: per cent of pixels that a distant pebble changes", tried->name).text,
                  percent_apart(plain, with_pebble, 0), 0.02);
    bench_at_most(bench_format("%s: per cent over 8 levels off, five million units out", tried->name).text,
                  percent_apart(plain, moved, 8), 0.3);
    tsr_frame_free(plain);
    tsr_frame_free(with_pebble);
    tsr_frame_free(moved);
}

static double leaf_cover(const session *run, const subject *grove, int distance, int factor) {
    tsr_frame *frame =
        render(run, grove,
               OVERRIDES(bench_format("image.width=%d", 320 * factor).text,
                         bench_format("image.height=%d", 180 * factor).text,
                         bench_format("camera.distance=%d", distance).text, "image.background=transparent",
                         "lights=[]", "ao.method=none", "objects.floor.translate=[0, 9000, 0]"));
    double sum = 0;
    for (int i = 0; i < pixel_count(frame); i++) {
        sum += level_at(frame, i, 3);
    }
    sum /= pixel_count(frame);
    tsr_frame_free(frame);
    return sum;
}

static void check_small_ao(const session *run, const subject *tried) {
    static const char *const settings[] = {"ao={method: traced, quality: ultra}", "ao.quality=medium",
                                           "ao.quality=high"};
    tsr_frame *frames[COUNT_OF(settings)];
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        tsr_scene *scene = load(
            run, tried,
            OVERRIDES("image.width=160", "image.height=120", "image.samples=1", "lights=[]", settings[i]));
        frames[i] = bench_frame(run->context, scene, 1U << TSR_LAYER_AO | 1U << TSR_LAYER_NORMAL);
        tsr_scene_free(scene);
    }
    const float *truth = tsr_frame_layer(frames[0], TSR_LAYER_AO)->pixels;
    const float *normals = tsr_frame_layer(frames[0], TSR_LAYER_NORMAL)->pixels;
    for (size_t i = 1; i < COUNT_OF(settings); i++) {
        const float *open = tsr_frame_layer(frames[i], TSR_LAYER_AO)->pixels;
        double sum = 0;
        double covered = 0;
        for (size_t pixel = 0; pixel < (size_t)pixel_count(frames[0]); pixel++) {
            sum += (double)fabsf(open[pixel] - truth[pixel]);
            covered += normals[3 * pixel] != 0 || normals[3 * pixel + 1] != 0 || normals[3 * pixel + 2] != 0;
        }
        bench_at_most(bench_format("%s at 160x120, %s: mean error", tried->name, settings[i]).text,
                      sum / covered, i == 1 ? 0.007 : 0.004);
    }
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        tsr_frame_free(frames[i]);
    }
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs("usage: awkward FOLDER [ASSETS]\n", stderr);
        return 2;
    }
    const session run = {bench_context(0, NULL), arguments[1]};
    const bench_text leaves = leaves_setting(run.folder);
    const subject grove = {"grove", SCENES "grove.yaml", {leaves.text}};
    const subject gallery = {"gallery", SCENES "gallery.yaml", {NULL}};
    const subject pavilion = {"pavilion", "bench/ao/scenes/pavilion.scene.yaml", {NULL}};
    const subject workshop = {"workshop", "bench/ao/scenes/workshop.scene.yaml", {NULL}};
    static const char *const others[] = {"valley", "avenue", "trinkets", "telephoto"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        check_shadows(&run, &(subject){others[i], bench_format(SCENES "%s.yaml", others[i]).text, {NULL}});
    }
    check_shadows(&run, &gallery);
    check_shadows(&run, &grove);
    check_closed_box(&run);
    check_steadiness(&run, &gallery);
    check_steadiness(&run, &workshop);
    static const int distances[] = {10, 30, 100};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        const int distance = distances[i];
        bench_at_most(
            bench_format("leaves at %d m: per cent from the cover of a picture 8 times as large", distance)
                .text,
            100 * fabs(leaf_cover(&run, &grove, distance, 1) / leaf_cover(&run, &grove, distance, 8) - 1),
            15);
    }
    check_small_ao(&run, &pavilion);
    if (count > 2) {
        const bench_text model =
            bench_format("objects.model.mesh=%s/ply/stanford-bunny/bun_zipper.ply", arguments[2]);
        check_shadows(&run, &(subject){"bunny on a floor of 400",
                                       "bench/ao/scenes/model.scene.yaml",
                                       {model.text, "objects.floor.size=400"}});
        check_small_ao(&run, &(subject){"bunny", "bench/ao/scenes/model.scene.yaml", {model.text}});
    } else {
        puts("the bunny is left out: set ASSETS");
    }
    tsr_context_free(run.context);
    return 0;
}
