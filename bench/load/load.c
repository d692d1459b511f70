// Whole processes that load a model of a million triangles. Ours is `tessera info`, which leaves it ready to
// draw: welded, with normals, and in clusters. assimp is measured twice: only parsing, and leaving an indexed
// mesh with normals.
#include "base/file.h"
#include "load/model.h"
#include "support/terrain.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TRIANGLES = 1000 * 1000, RUNS = 3 };

typedef struct format {
    const char *name;
    bench_text path;
    double speed_target, memory_target; // 0: none
} format;

// Each file lacks one thing: the OBJ its shared vertices, and the PLY its normals.
static int import_with_assimp(const char *path, bool prepares) {
    const unsigned steps =
        path_has_extension(path, ".obj") ? aiProcess_JoinIdenticalVertices : aiProcess_GenSmoothNormals;
    _exit(aiImportFile(path, prepares ? steps : 0) ? 0 : 2); // freeing is not part of loading
}

// As exporters write a textured model: six decimals, and each corner with three indices.
static void write_obj(const mesh *shape, FILE *file) {
    for (const vec3 *at = shape->positions; at < shape->positions + shape->vertex_count; at++) {
        fprintf(file, "v %f %f %f\n", (double)at->x, (double)at->y, (double)at->z);
    }
    for (const vec3 *at = shape->positions; at < shape->positions + shape->vertex_count; at++) {
        fprintf(file, "vt %f %f\n", (double)at->x / 16 + 0.5, (double)at->z / 9 + 0.5);
    }
    for (const vec3 *at = shape->normals; at < shape->normals + shape->vertex_count; at++) {
        fprintf(file, "vn %f %f %f\n", (double)at->x, (double)at->y, (double)at->z);
    }
    for (size_t corner = 0; corner < 3 * (size_t)shape->primitive_count; corner++) {
        const uint32_t index = shape->indices[corner] + 1;
        fprintf(file, "%s%u/%u/%u%s", corner % 3 == 0 ? "f " : "", index, index, index,
                corner % 3 == 2 ? "\n" : " ");
    }
}

static int convert_to_obj(const char *from, const char *to) {
    tsr_error error = {"out of memory"};
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    tsr_context *context = bench_context(0, NULL);
    const model *loaded = model_load(context, &context->memory, from,
                                     (model_options){.crease_angle = DEFAULT_CREASE_ANGLE}, &error);
    if (loaded && file) {
        write_obj(loaded->parts[0].mesh, file);
    }
    bench_require(loaded && file && fclose(file) == 0 && tsr_write_file(to, text, size, &error), &error);
    return 0;
}

static process_cost faster(process_cost a, process_cost b) {
    return a.ms < b.ms ? a : b;
}

static void compare(const char *self, const char *tessera, const format *given) {
    const char *path = given->path.text;
    process_cost ours = {.ms = INFINITY};
    process_cost parsing = ours;
    process_cost preparing = ours;
    for (int run = 0; run < RUNS; run++) {
        ours = faster(ours, RUN(tessera, "info", path));
        parsing = faster(parsing, RUN(self, "--parse", path));
        preparing = faster(preparing, RUN(self, "--prepare", path));
    }
    printf("%s: tessera %.0f ms, %.0f MB; assimp parsing alone %.0f ms, %.0f MB; with indices and normals "
           "%.0f ms, %.0f MB\n",
           given->name, ours.ms, ours.peak_bytes / 1e6, parsing.ms, parsing.peak_bytes / 1e6, preparing.ms,
           preparing.peak_bytes / 1e6);
    printf("  %s, times as fast as assimp's parsing alone: %.2f\n", given->name, parsing.ms / ours.ms);
    bench_at_least(bench_format("%s, times as fast as assimp for the same result", given->name).text,
                   preparing.ms / ours.ms, given->speed_target);
    if (given->memory_target > 0) {
        bench_at_most(bench_format("%s, share of the memory of assimp's parsing alone", given->name).text,
                      ours.peak_bytes / parsing.peak_bytes, given->memory_target);
    }
}

// A child's peak memory starts at its parent's, so all that is large happens in other runs of this program.
int main(int count, char **arguments) {
    if (count == 4 && strcmp(arguments[1], "--convert") == 0) {
        return convert_to_obj(arguments[2], arguments[3]);
    }
    if (count != 3) {
        fputs("usage: load TESSERA FOLDER\n", stderr);
        return 2;
    }
    if (arguments[1][0] == '-') {
        return import_with_assimp(arguments[2], strcmp(arguments[1], "--prepare") == 0);
    }
    const format ply = {"binary PLY", terrain_file(arguments[2], TRIANGLES), 5, 0};
    const format obj = {"OBJ", bench_format("%s.obj", ply.path.text), 4, 0.5};
    if (access(obj.path.text, R_OK) != 0) {
        RUN(arguments[0], "--convert", ply.path.text, obj.path.text);
    }
    compare(arguments[0], arguments[1], &obj);
    compare(arguments[0], arguments[1], &ply);
    return 0;
}
