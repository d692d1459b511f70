#define _DEFAULT_SOURCE // NOLINT: for wait4
#include "support/bench.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void bench_fail(const tsr_error *error) {
    fprintf(stderr, "%s\n", error->message);
    exit(2);
}

tsr_context *bench_context(int threads, const char *set) {
    tsr_context_options options = tsr_default_context_options();
    options.threads = threads;
    options.isa = set;
    options.strict = true;
    tsr_error error;
    tsr_context *context = tsr_context_create(&options, &error);
    bench_require(context, &error);
    return context;
}

tsr_scene *bench_scene(tsr_context *context, const char *path, const char *const *overrides) {
    size_t count = 0;
    while (overrides && overrides[count]) {
        count++;
    }
    tsr_error error;
    tsr_scene *scene = tsr_scene_load(context, path, overrides, count, &error);
    bench_require(scene, &error);
    return scene;
}

static tsr_frame *render(tsr_context *context, const tsr_scene *scene, tsr_channel_type color_type,
                         unsigned layers) {
    tsr_render_options options = tsr_default_render_options();
    options.color_type = color_type;
    options.layers = layers;
    options.layer_type = TSR_FLOAT;
    tsr_error error;
    tsr_frame *frame = tsr_render(context, scene, &options, &error);
    bench_require(frame, &error);
    return frame;
}

tsr_frame *bench_frame(tsr_context *context, const tsr_scene *scene, unsigned layers) {
    return render(context, scene, TSR_UINT8, layers);
}

tsr_frame *bench_linear_frame(tsr_context *context, const tsr_scene *scene) {
    return render(context, scene, TSR_FLOAT, 0);
}

tsr_frame_stats bench_statistics(tsr_context *context, const tsr_scene *scene) {
    tsr_frame *frame = bench_frame(context, scene, 0);
    const tsr_frame_stats stats = *tsr_frame_statistics(frame);
    tsr_frame_free(frame);
    return stats;
}

static double ms_of(struct timeval span) {
    return (double)span.tv_sec * 1000 + (double)span.tv_usec / 1000;
}

process_cost bench_process(const char *const *arguments) {
    fflush(stdout);
    const double start = clock_ms();
    const pid_t child = fork();
    if (child == 0) {
        char *const *writable = NULL;
        memcpy((void *)&writable, (const void *)&arguments, sizeof writable); // exec changes none of them
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
        execvp(arguments[0], writable);
        _exit(127);
    }
    int status = 0;
    struct rusage usage = {0};
    const bool ended = child > 0 && wait4(child, &status, 0, &usage) == child;
    tsr_error error;
    bench_require((ended && status == 0) || FAIL(&error, "%s failed", arguments[0]), &error);
    return (process_cost){clock_ms() - start, ms_of(usage.ru_utime) + ms_of(usage.ru_stime),
                          (double)usage.ru_maxrss * 1024};
}

bench_text bench_format(const char *format, ...) {
    bench_text result;
    va_list values;
    va_start(values, format);
    vsnprintf(result.text, sizeof result.text, format, values);
    va_end(values);
    return result;
}

// The first such field of /proc/cpuinfo, or "?".
static bench_text processor_field(const char *key) {
    bench_text line;
    bench_text value = {"?"};
    FILE *fields = fopen("/proc/cpuinfo", "r");
    while (fields && fgets(line.text, sizeof line.text, fields)) {
        if (strncmp(line.text, key, strlen(key)) == 0 &&
            sscanf(line.text, "%*[^:]: %255[^\n]", value.text) == 1) {
            break;
        }
    }
    if (fields) {
        fclose(fields);
    }
    return value;
}

bench_text bench_processor(void) {
    return bench_format("%s (family %s, model %s)", processor_field("model name").text,
                        processor_field("cpu family").text, processor_field("model\t").text);
}

FILE *bench_open(const char *path) {
    FILE *out = fopen(path, "w");
    tsr_error error;
    bench_require(out || FAIL(&error, "%s: %s", path, strerror(errno)), &error);
    return out;
}

void bench_close(FILE *out) {
    tsr_error error;
    bench_require(fclose(out) == 0 || FAIL(&error, "writing an input: %s", strerror(errno)), &error);
}

static void report(const char *what, double figure, const char *relation, double target, bool met) {
    printf("  %-66s %8.3g   target %s %g: %s\n", what, figure, relation, target, met ? "met" : "MISSED");
    fflush(stdout);
}

void bench_at_least(const char *what, double figure, double target) {
    report(what, figure, ">=", target, figure >= target);
}

void bench_at_most(const char *what, double figure, double target) {
    report(what, figure, "<=", target, figure <= target);
}
