// The time of default AO against that of 64 rays a pixel, at 1280x720, where clusters stand for little.
//
// Usage: thickets FOLDER [ASSETS]
#include "base/hash.h"
#include "base/vector.h"
#include "support/leaves.h"
#include "support/real_models.h"

#include <math.h>

#define SCENES "bench/thickets/scenes/"

enum { ROUNDS = 2 };

static vec3 random_in_ball(uint64_t *draws) {
    vec3 point;
    do {
        const uint64_t seed = (*draws)++;
        point = (vec3){2 * hash_to_unit(hash_pair(seed, 0)) - 1, 2 * hash_to_unit(hash_pair(seed, 1)) - 1,
                       2 * hash_to_unit(hash_pair(seed, 2)) - 1};
    } while (vec3_length(point) > 1);
    return point;
}

// Squares that face every way, in a ball four times as wide as they are. Returns the override that uses them.
static bench_text write_cards(const char *folder, int count) {
    const float radius = 1.6F;
    const float side = 0.8F;
    const bench_text path = bench_format("%s/cards-%d.obj", folder, count);
    FILE *out = bench_open(path.text);
    fputs("vt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\n", out);
    uint64_t draws = 0;
    for (int card = 0; card < count; card++) {
        const vec3 center = vec3_scale(random_in_ball(&draws), radius);
        const vec3 across = vec3_normalize(random_in_ball(&draws));
        const vec3 along = vec3_normalize(vec3_cross(across, random_in_ball(&draws)));
        for (int corner = 0; corner < 4; corner++) {
            const vec3 p = vec3_add_scaled(vec3_add_scaled(center, across, corner & 1 ? side / 2 : -side / 2),
                                           along, corner & 2 ? side / 2 : -side / 2);
            fprintf(out, "v %g %g %g\n", (double)p.x, (double)p.y, (double)p.z);
        }
        fputs("f -4/1 -3/2 -1/4 -2/3\n", out);
    }
    bench_close(out);
    return bench_format("objects.leaves.mesh=%s", path.text);
}

// A new context has nothing of the turn before. `mesh` and `map` may be NULL.
static double ao_ms(const char *path, const char *method, const char *mesh, const char *map) {
    tsr_context *context = bench_context(0, NULL);
    tsr_scene *scene = bench_scene(context, path, OVERRIDES(method, "ao.rays=64", mesh, map));
    const double ms = bench_statistics(context, scene).ao_ms;
    tsr_scene_free(scene);
    tsr_context_free(context);
    return ms;
}

// Returns the time of `disc`.
static double race(const char *name, const char *path, const char *mesh, const char *map) {
    double disc = INFINITY;
    double traced = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        disc = fmin(disc, ao_ms(path, "ao.method=disc", mesh, map));
        traced = fmin(traced, ao_ms(path, "ao.method=traced", mesh, map));
    }
    bench_at_most(bench_format("%s: %.0f ms over %.0f", name, disc, traced).text, disc / traced, 1);
    return disc;
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs("usage: thickets FOLDER [ASSETS]\n", stderr);
        return 2;
    }
    const char *folder = arguments[1];
    const bench_text map = leaves_setting(folder);
    printf("The time of disc AO over that of 64 rays a pixel, on %s:\n", bench_processor().text);
    const double few = race("300 cards", SCENES "tree.yaml", write_cards(folder, 300).text, map.text);
    const double many = race("3,000 cards", SCENES "tree.yaml", write_cards(folder, 3000).text, map.text);
    race("64 rails", SCENES "rails.yaml", NULL, NULL);
    race("256 slanted pipes", SCENES "pipes.yaml", NULL, NULL);
    race("100,000 instances", "bench/scenes/field.yaml", NULL, NULL);
    for (int i = 0; count > 2 && i < REAL_MODELS; i++) {
        const real_model model = real_model_at(arguments[2], i);
        race(model.name, model.path.text, NULL, NULL);
    }
    bench_at_most("time for 3,000 cards over that for 300", many / few, 10);
    return 0;
}
