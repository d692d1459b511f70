// The npm package's command against a native one.
#include "support/other_build.h"
#include "support/terrain.h"

enum { ROUNDS = 3 };

#define TARGET 2.5

int main(int count, char **arguments) {
    if (count != 4) {
        fputs("usage: wasm FOLDER NPM_TESSERA NATIVE_TESSERA\n", stderr);
        return 2;
    }
    const two_builds builds = {arguments[1], {arguments[2], arguments[3]}};
    const bench_text terrain =
        bench_format("objects.terrain.mesh=%s", terrain_file(builds.folder, 1000 * 1000).text);
    const build_job jobs[] = {
        {"a million triangles", "bench/scenes/dense.yaml", terrain.text, "0-2"},
        {"the city", "bench/scenes/city.yaml", NO_CHANGE, "0-2"},
        {"relief", "bench/scenes/relief.yaml", NO_CHANGE, "0-2"},
        {"slats, with shadows and AO", "bench/scenes/slats.yaml", NO_CHANGE, "0-2"},
        {"glass, path traced", "scenes/glass.scene.yaml", "path.samples=1", "0-2"},
    };
    puts("Frames of 960x540 on one thread, WebAssembly's time over the native one:");
    for (const build_job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        const bench_pair ms = bench_builds(&builds, job, ROUNDS);
        bench_at_most(bench_describe(job, ms).text, ms.first / ms.second, TARGET);
    }
    const build_job small = {"A whole process for a small picture", "scenes/models/figure.gltf",
                             .change = "image={width: 256, height: 256}"};
    puts(bench_describe(&small, bench_builds(&builds, &small, ROUNDS)).text);
    return 0;
}
