#include "support/crowd.h"

#include "base/hash.h"

#include <stdio.h>

static double between(double low, double high, uint64_t *draws) {
    return low + (high - low) * (double)hash_to_unit(hash_pair(0, (*draws)++));
}

static void put_triple(FILE *out, const char *key, const double low[3], const double high[3],
                       uint64_t *draws) {
    fprintf(out, "%s: [", key);
    for (int i = 0; i < 3; i++) {
        fprintf(out, "%.3f%s", between(low[i], high[i], draws), i < 2 ? ", " : "], ");
    }
}

bench_text crowd_file(const char *folder, crowd wanted) {
    static const double dull[3] = {0.2, 0.2, 0.2};
    static const double bright[3] = {0.9, 0.9, 0.9};
    const bench_text path =
        bench_format("%s/crowd-%d-%d-%g.yaml", folder, wanted.meshes, wanted.point_lights, wanted.range);
    FILE *out = bench_open(path.text);
    fputs("image: {width: 1920, height: 1080, samples: 1}\n"
          "camera: {position: [0, 0, 13], target: [0, 0, 0]}\n"
          "ao: {method: none}\n"
          "objects:\n",
          out);
    uint64_t draws = 0;
    for (int i = 0; i < wanted.meshes; i++) {
        fprintf(out, "  - {%s, ", i % 2 ? "shape: sphere, segments: 45" : "shape: torus, segments: 44");
        put_triple(out, "translate", (const double[]){-8.5, -4.8, -3}, (const double[]){8.5, 4.8, 3}, &draws);
        put_triple(out, "rotate", (const double[]){0, 0, 0}, (const double[]){360, 360, 360}, &draws);
        fprintf(out, "scale: %.3f, material: {", between(2.2, 3.6, &draws));
        put_triple(out, "color", dull, bright, &draws);
        fprintf(out, "roughness: %.2f, double_sided: false}}\n", between(0.3, 0.7, &draws));
    }
    fputs("lights:\n  - {type: directional, direction: [-1, -2, -2], intensity: 1, shadows: none}\n", out);
    draws = UINT32_MAX; // the same lights for any number of meshes
    const double nearest =
        wanted.range > 0 ? 4.5 : 8; // short lights go among the meshes, and others before them
    for (int i = 0; i < wanted.point_lights; i++) {
        fputs("  - {type: point, ", out);
        put_triple(out, "position", (const double[]){-7, -4, nearest - 3}, (const double[]){7, 4, nearest},
                   &draws);
        put_triple(out, "color", dull, bright, &draws);
        fprintf(out, "intensity: %g, range: %g, shadows: none}\n",
                wanted.range > 0 ? 1.0 : 96.0 / wanted.point_lights, wanted.range);
    }
    bench_close(out);
    return path;
}
