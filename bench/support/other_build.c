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

double bench_command_frame_ms(const char *command, const char *input, const char *change, const char *frames,
                              const char *folder) {
    // With one thread, no frame is drawn while another is being written.
    const bench_text statistics = bench_format("%s/frames.json", folder);
    RUN(command, "render", input, "--set", change, "--threads", "1", "--size", "960x540", "--frames", frames,
        "-o", "-", "--stats", statistics.text);
    return least_frame_ms(statistics.text);
}
