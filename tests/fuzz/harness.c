#include "fuzz/harness.h"

#include "tessera/render.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

// Times are of the CPU, since libFuzzer's own follow the clock and so mean little on a busy machine.
enum { HANG_SECONDS = 20, MOST_DRAWN = 3000 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool truth, const char *message) {
    if (!truth) {
        fprintf(stderr, "%s\n", message);
        abort();
    }
}

static void report_hang(int signal_number) {
    (void)signal_number;
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    signal(SIGPROF, report_hang);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);
    fuzz((file_contents){(const char *)bytes, size});
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);

    const char *seconds = getenv("FUZZ_SECONDS");
    if (seconds && clock() / CLOCKS_PER_SEC >= strtol(seconds, NULL, 10)) {
        raise(SIGUSR1); // libFuzzer's signal to finish
    }
    return 0;
}

file_contents fuzz_split(file_contents *input) {
    const char *end = input->bytes + input->size;
    const char *feed = memchr(input->bytes, '\f', input->size);
    if (!feed) {
        return (file_contents){"", 0};
    }
    input->size = (size_t)(feed - input->bytes);
    return (file_contents){feed + 1, (size_t)(end - feed - 1)};
}

void fuzz_write(const char *name, file_contents contents) {
    remove(name); // some file systems flush a file that is replaced
    tsr_error error;
    require(tsr_write_file(name, contents.bytes, contents.size, &error), error.message);
}

tsr_context *fuzz_context(const char *cache_folder) {
    tsr_context_options options = tsr_default_context_options();
    options.threads = 1;
    options.isa = "baseline";
    options.cache_folder = cache_folder;
    options.confine_folder = ".";
    tsr_error error;
    tsr_context *context = tsr_context_create(&options, &error);
    require(context != NULL, error.message);
    return context;
}

static bool draw_if_small(tsr_context *context, const tsr_scene *scene, tsr_error *error) {
    tsr_scene_summary summary;
    if (!tsr_scene_summarize(scene, &summary, error)) {
        return false;
    }
    if (summary.triangles + summary.lines + summary.points + summary.lights > MOST_DRAWN) {
        return true;
    }
    tsr_render_options options = tsr_default_render_options();
    options.time = 0.1;
    tsr_frame *frame = tsr_render(context, scene, &options, error);
    tsr_frame_free(frame);
    return frame != NULL;
}

void fuzz_draw(tsr_context *context, const char *name, const char *const *overrides, size_t override_count) {
    tsr_error error = {""};
    tsr_scene *scene = tsr_scene_load(context, name, overrides, override_count, &error);
    require((scene && draw_if_small(context, scene, &error)) || error.message[0], "a failure has no message");
    tsr_scene_free(scene);
}

void fuzz_model(const char *name, file_contents contents) {
    static const char *const quickly[] = {"image={width: 8, height: 8, samples: 1}", "lights=[]",
                                          "ao.method=none"};
    fuzz_write(name, contents);
    tsr_context *context = fuzz_context(NULL);
    fuzz_draw(context, name, quickly, COUNT_OF(quickly));
    tsr_context_free(context);
}
