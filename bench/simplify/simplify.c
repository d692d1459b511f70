// Takes a closed mesh of a million triangles down to a tenth, with Tessera and with meshoptimizer, and
// compares their times and how far the original's vertices are from each result.
#include "mesh/simplify.h"
#include "base/hash.h"
#include "mesh/condition.h"
#include "support/bench.h"
#include "support/mesh_distance.h"

#include <meshoptimizer.h>
#include <stdio.h>

enum {
    AROUND = 1000,
    ACROSS = 500,
    TRIANGLES = 2 * AROUND * ACROSS,
    KEPT = TRIANGLES / 10,
    RUNS = 3,
    WAVES = 24
};

typedef struct contender {
    const char *name;
    mesh shape;
    double ms, reported_error;
} contender;

// A torus under waves of many lengths, with sharp crests.
static vec3 rough_torus(double around, double across) {
    double tube = 0.4;
    for (int wave = 0; wave < WAVES; wave++) {
        const double turns = floor((double)hash_to_unit(hash_pair(wave, 0)) * (4 + 4 * wave));
        const double twists = floor(((double)hash_to_unit(hash_pair(wave, 1)) - 0.5) * (4 + 3 * wave));
        const double height = sin(turns * around + twists * across + wave);
        tube += 0.03 / (1 + wave) * (wave % 6 ? height : -fabs(height));
    }
    const double radius = 1 + tube * cos(across);
    return (vec3){(float)(radius * cos(around)), (float)(tube * sin(across)), (float)(radius * sin(around))};
}

// With smooth normals, so that it has no seams for either side to be held back by.
static const mesh *make_mesh(const tsr_context *context, arena *memory, tsr_error *error) {
    raw_mesh raw = {.position_count = AROUND * ACROSS,
                    .face_count = TRIANGLES,
                    .corner_count = 3 * TRIANGLES,
                    .material_count = 1};
    raw.positions = ARENA_NEW(&raw.memory, vec3, raw.position_count, error);
    raw.corners = ARENA_NEW(&raw.memory, uint32_t, raw.corner_count, error);
    if (!raw.positions || !raw.corners) {
        arena_free(&raw.memory);
        return NULL;
    }
    static const uint32_t steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    for (uint32_t vertex = 0; vertex < raw.position_count; vertex++) {
        const uint32_t row = vertex / ACROSS;
        const uint32_t column = vertex % ACROSS;
        raw.positions[vertex] = rough_torus(2 * PI * row / AROUND, 2 * PI * column / ACROSS);
        for (uint32_t i = 0; i < 6; i++) {
            raw.corners[6 * vertex + i] =
                (row + steps[i][0]) % AROUND * ACROSS + (column + steps[i][1]) % ACROSS;
        }
    }
    return mesh_condition(context, memory, &raw, (condition_options){.normals = NORMALS_SMOOTH}, error);
}

static bool run_tessera(const tsr_context *context, arena *memory, const mesh *original, contender *ours,
                        tsr_error *error) {
    simplify_options options = simplify_default_options();
    options.ratio = (float)KEPT / TRIANGLES;
    simplified_mesh result;
    const double start = clock_ms();
    if (!mesh_simplify(context, memory, original, options, &result, error)) {
        return false;
    }
    ours->ms = fmin(ours->ms, clock_ms() - start);
    ours->shape = *result.shape;
    ours->reported_error = (double)result.error;
    return true;
}

static bool run_peer(arena *memory, const mesh *original, contender *peer, tsr_error *error) {
    peer->shape = *original;
    peer->shape.indices = ARENA_NEW(memory, uint32_t, 3 * (size_t)TRIANGLES, error);
    if (!peer->shape.indices) {
        return false;
    }
    const float *positions = &original->positions->x;
    float share = 0;
    const double start = clock_ms();
    const size_t count =
        meshopt_simplify(peer->shape.indices, original->indices, 3 * (size_t)TRIANGLES, positions,
                         original->vertex_count, sizeof(vec3), 3 * (size_t)KEPT, 1, 0, &share);
    peer->ms = fmin(peer->ms, clock_ms() - start);
    peer->shape.primitive_count = (uint32_t)(count / 3);
    peer->reported_error =
        (double)(share * meshopt_simplifyScale(positions, original->vertex_count, sizeof(vec3)));
    return true;
}

static bool report(const tsr_context *context, const mesh *original, const contender *entry,
                   tsr_error *error) {
    mesh_distance distance;
    if (!measure_distance(context, original->positions, original->vertex_count, &entry->shape, &distance,
                          error)) {
        return false;
    }
    printf("%-14s %9u %8.0f %10.6f %10.6f %10.6f\n", entry->name, entry->shape.primitive_count, entry->ms,
           distance.mean, distance.largest, entry->reported_error);
    return true;
}

static bool compare(const tsr_context *context, arena *memory, tsr_error *error) {
    const mesh *original = make_mesh(context, memory, error);
    contender ours = {.name = "tessera", .ms = HUGE_VAL};
    contender peer = {.name = "meshoptimizer", .ms = HUGE_VAL};
    for (int run = 0; run < RUNS; run++) {
        if (!original || !run_tessera(context, memory, original, &ours, error) ||
            !run_peer(memory, original, &peer, error)) {
            return false;
        }
    }
    printf("simplify: %d triangles to %d, best of %d; tessera on %d threads, meshoptimizer on its one\n",
           TRIANGLES, KEPT, RUNS, tsr_context_threads(context));
    printf("%-14s %9s %8s %10s %10s %10s\n", "", "triangles", "ms", "mean error", "largest", "reported");
    if (!report(context, original, &ours, error) || !report(context, original, &peer, error)) {
        return false;
    }
    bench_at_most("time, over meshoptimizer's", ours.ms / peer.ms, 2);
    return true;
}

int main(void) {
    tsr_error error;
    tsr_context *context = bench_context(0, NULL);
    arena memory = {0};
    bench_require(compare(context, &memory, &error), &error);
    arena_free(&memory);
    tsr_context_free(context);
    return 0;
}
