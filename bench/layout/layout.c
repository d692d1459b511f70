// Indexed against de-indexed, and separate streams against interleaved, on one thread.
#include "layout/fetch.h"
#include "scene/scene.h"
#include "support/bench.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 15, VERTEX_FLOATS = 12 };

static layout lay_out(arena *memory, const mesh *shape, bool indexed, bool interleaved, size_t *bytes) {
    static const int sizes[STREAM_COUNT] = {3, 3, 2, 4};
    const void *const sources[STREAM_COUNT] = {shape->positions, shape->normals, shape->uvs[0],
                                               shape->tangents};
    const size_t corner_count = 3 * (size_t)shape->primitive_count;
    const size_t count = indexed ? shape->vertex_count : corner_count;
    tsr_error error;
    float *floats = ARENA_NEW(memory, float, count *VERTEX_FLOATS, &error);
    bench_require(floats, &error);
    *bytes = sizeof(float) * (count * VERTEX_FLOATS + (indexed ? corner_count : 0));

    layout result = {.triangle_count = (int)shape->primitive_count & -MAX_LANES,
                     .indices = indexed ? shape->indices : NULL};
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        const size_t size = (size_t)sizes[stream];
        result.streams[stream] = floats;
        result.strides[stream] = interleaved ? VERTEX_FLOATS : sizes[stream];
        for (size_t i = 0; i < count; i++) {
            memcpy(floats + i * (size_t)result.strides[stream],
                   (const float *)sources[stream] + (indexed ? i : shape->indices[i]) * size,
                   size * sizeof(float));
        }
        floats += interleaved ? size : size * count;
    }
    return result;
}

// Returns the kernels' sums.
static float report(isa set, const layout *vertices) {
    const affine view_from_object = affine_translation((vec3){0, 0, 3});
    double rasterizing = HUGE_VAL;
    double shading = HUGE_VAL;
    float sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = clock_ms();
        sum = KERNEL_FOR(set, fetch_to_rasterize)(vertices, &view_from_object);
        const double middle = clock_ms();
        sum += KERNEL_FOR(set, fetch_to_shade)(vertices);
        rasterizing = fmin(rasterizing, middle - start);
        shading = fmin(shading, clock_ms() - middle);
    }
    printf(" %13.1f %9.1f\n", rasterizing, shading);
    return sum;
}

int main(void) {
    tsr_context *context = bench_context(0, NULL);
    tsr_scene *scene = bench_scene(context, "bench/scenes/common.yaml",
                                   OVERRIDES("objects=[{shape: torus, segments: 1000}]"));
    const mesh *shape = scene->instances[0].mesh;
    printf("%-24s %16s %13s %9s   (%u triangles)\n", "layout", "bytes a triangle", "rasterize ms", "shade ms",
           shape->primitive_count);
    float expected = 0;
    for (int choice = 0; choice < 4; choice++) {
        const bool indexed = choice < 2;
        const bool interleaved = choice % 2;
        arena memory = {0};
        size_t bytes = 0;
        const layout vertices = lay_out(&memory, shape, indexed, interleaved, &bytes);
        printf("%-11s %-12s %16.0f", indexed ? "indexed" : "de-indexed",
               interleaved ? "interleaved" : "separate", (double)bytes / shape->primitive_count);
        const float sum = report(context->isa, &vertices);
        expected = choice == 0 ? sum : expected;
        bench_require(sum == expected, &(tsr_error){"the layouts give different sums"});
        arena_free(&memory);
    }
    tsr_scene_free(scene);
    tsr_context_free(context);
    return 0;
}
