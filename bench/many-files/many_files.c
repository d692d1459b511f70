// Suites and scenes that name many files.
#include "support/bench.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 5, MIB = 1 << 20 };
enum { SCENES = 120, TEXTURE_SIDE = 2048, FEW_MODELS = 400, FEW_TEXTURES = 150, GROWTH = 10 };

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"

static void write_text(const char *path, const char *text) {
    tsr_error error;
    bench_require(tsr_write_file(path, text, strlen(text), &error), &error);
}

// No two shades give the same file.
static void write_texture(const char *path, int side, int shade) {
    tsr_error error;
    tsr_image *image = tsr_image_create(side, side, 3, TSR_UINT8, &error);
    bench_require(image != NULL, &error);
    memset(image->pixels, shade % 256, (size_t)side * (size_t)side * 3);
    ((uint8_t *)image->pixels)[0] = (uint8_t)(shade / 256);
    bench_require(tsr_image_write(image, path, &error), &error);
    tsr_image_free(image);
}

static void weigh_suite(const char *command, const char *folder) {
    for (int i = 0; i < SCENES; i++) {
        write_texture(bench_format("%s/%d.png", folder, i).text, TEXTURE_SIDE, i);
        write_text(
            bench_format("%s/%d.scene.yaml", folder, i).text,
            bench_format(
                "image: {width: 64, height: 64}\nobjects: [{shape: box, material: {color_map: %d.png}}]\n", i)
                .text);
    }
    const process_cost cost = RUN(command, "test", folder, "--update", "--quiet", "--threads", "2");
    bench_at_most("MiB to test 120 scenes, each with its own 2048x2048 texture", cost.peak_bytes / MIB, 400);
}

// Each of these fills a folder with a scene that names `count` files.
typedef void scene_writer(const char *folder, int count);

static FILE *begin_scene(const char *folder) {
    const bench_text path = bench_format("%s/scene.yaml", folder);
    write_text(path.text, "");
    FILE *scene = bench_open(path.text);
    fputs("objects:\n", scene);
    return scene;
}

static void write_models(const char *folder, int count) {
    FILE *scene = begin_scene(folder);
    for (int i = 0; i < count; i++) {
        write_text(bench_format("%s/%d.obj", folder, i).text,
                   bench_format(TRIANGLE "v 0 0 %d\nf 1 2 4\n", i + 1).text);
        fprintf(scene, "  - mesh: %d.obj\n", i);
    }
    bench_close(scene);
}

static void write_one_miscased_model(const char *folder, int count) {
    write_text(bench_format("%s/scene.yaml", folder).text, "objects: [{mesh: all.obj}]\n");
    FILE *model = bench_open(bench_format("%s/all.obj", folder).text);
    FILE *library = bench_open(bench_format("%s/all.mtl", folder).text);
    fputs("mtllib all.mtl\n" TRIANGLE, model);
    for (int i = 0; i < count; i++) {
        write_texture(bench_format("%s/map%d.png", folder, i).text, 2, i);
        fprintf(library, "newmtl m%d\nmap_Kd MAP%d.PNG\n", i, i);
        fprintf(model, "usemtl m%d\nf 1/1 2/1 3/1\n", i);
    }
    bench_close(library);
    bench_close(model);
}

static void write_miscased_models(const char *folder, int count) {
    FILE *scene = begin_scene(folder);
    for (int i = 0; i < count; i++) {
        write_texture(bench_format("%s/map%d.png", folder, i).text, 2, i);
        write_text(bench_format("%s/%d.mtl", folder, i).text,
                   bench_format("newmtl m\nmap_Kd MAP%d.PNG\n", i).text);
        write_text(bench_format("%s/%d.obj", folder, i).text,
                   bench_format("mtllib %d.mtl\n" TRIANGLE "usemtl m\nf 1/1 2/1 3/1\n", i).text);
        fprintf(scene, "  - mesh: %d.obj\n", i);
    }
    bench_close(scene);
}

static double load_ms(const char *command, const char *stem, scene_writer *write, int count) {
    const bench_text folder = bench_format("%s-%d", stem, count);
    write(folder.text, count);
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        least =
            fmin(least, RUN(command, "info", bench_format("%s/scene.yaml", folder.text).text, "--strict").ms);
    }
    return least;
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: many-files FOLDER TESSERA\n", stderr);
        return 2;
    }
    const char *command = arguments[2];
    weigh_suite(command, bench_format("%s/textured-suite", arguments[1]).text);

    const struct {
        const char *name;
        scene_writer *write;
        int few;
    } rows[] = {{"small models", write_models, FEW_MODELS},
                {"miscased textures of one model", write_one_miscased_model, FEW_TEXTURES},
                {"models with a miscased texture", write_miscased_models, FEW_TEXTURES}};
    puts("The time to load ten times the files:");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const bench_text stem = bench_format("%s/many-%zu", arguments[1], i);
        const double few = load_ms(command, stem.text, rows[i].write, rows[i].few);
        const double many = load_ms(command, stem.text, rows[i].write, GROWTH * rows[i].few);
        bench_at_most(
            bench_format("%d %s: %.0f ms over %.0f", GROWTH * rows[i].few, rows[i].name, many, few).text,
            many / few, 12);
    }
    return 0;
}
