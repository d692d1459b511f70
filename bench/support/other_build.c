#include "support/other_build.h"

#include <jansson.h>
#include <math.h>

// The first frame also pays for what the others find in the cache.
static double least_frame_ms(const char *statistics) {
    json_t *document = json_load_file(statistics, 0, NULL);
    const json_t *frames = json_object_get(document, "frames");
    tsr_error error;
    bench_require(json_array_size(frames) > 1 || FAIL(&error, "%s: has too few frames", statistics), &error);
    double least = INFINITY;
    for (size_t i = 1; i < json_array_size(frames); i++) {
        least = fmin(least, json_number_value(json_object_get(json_array_get(frames, i), "render_ms")));
    }
    json_decref(document);
    return least;
}

static double time_ms(const char *command, const build_job *job, const char *folder) {
    if (!job->frames) {
        return RUN(command, "render", job->input, "--set", job->change, "--threads", "2", "-o",
                   bench_format("%s/build.png", folder).text)
            .ms;
    }
    // With one thread, no frame is drawn while another is being written.
    const bench_text statistics = bench_format("%s/frames.json", folder);
    RUN(command, "render", job->input, "--set", job->change, "--threads", "1", "--size", "960x540",
        "--frames", job->frames, "-o", "-", "--stats", statistics.text);
    return least_frame_ms(statistics.text);
}

bench_pair bench_builds(const two_builds *builds, const build_job *job, int rounds) {
    double least[2] = {INFINITY, INFINITY};
    for (int round = 0; round < rounds; round++) {
        for (int turn = 0; turn < 2; turn++) {
            const int who = (round + turn) % 2;
            least[who] = fmin(least[who], time_ms(builds->commands[who], job, builds->folder));
        }
    }
    return (bench_pair){least[0], least[1]};
}

bench_text bench_describe(const build_job *job, bench_pair ms) {
    return bench_format("%s: %.1f ms against %.1f", job->name, ms.first, ms.second);
}
