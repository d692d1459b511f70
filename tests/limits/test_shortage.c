// Running out of memory or of disk. The linker sends the library's allocations here (mk/test.mk), and the
// scenes are the fuzzers' seeds.
#include "base/file.h"
#include "support/command.h"
#include "support/rendering.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#define SEEDS "tests/fuzz/seeds/"

// Counts down at each allocation; the one that takes it to 0 fails.
static atomic_long countdown;

static bool must_fail(void) {
    const bool fails = atomic_fetch_sub(&countdown, 1) == 1;
    errno = fails ? ENOMEM : errno;
    return fails;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
char *__real_strdup(const char *text), *__wrap_strdup(const char *text);

void *__wrap_malloc(size_t size) {
    return must_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return must_fail() ? NULL : __real_realloc(old, size);
}

char *__wrap_strdup(const char *text) {
    return must_fail() ? NULL : __real_strdup(text);
}
// NOLINTEND(bugprone-reserved-identifier)

typedef struct job {
    const char *input, *override, *output;
} job;

static bool render_to_file(const job *task, const char *path, tsr_error *error) {
    const char *overrides[] = {"image={width: 8, height: 8, samples: 1, shadow_atlas: 64}",
                               "ao={method: none}", task->override};
    tsr_context_options options = tsr_default_context_options();
    options.threads = 1;
    tsr_render_options wanted = tsr_default_render_options();
    wanted.time = 0.1;
    tsr_context *context =
        tsr_image_type_for_path(path, &wanted.color_type, error) ? tsr_context_create(&options, error) : NULL;
    tsr_scene *scene =
        context ? tsr_scene_load(context, task->input, overrides, COUNT_OF(overrides), error) : NULL;
    tsr_frame *frame = scene ? tsr_render(context, scene, &wanted, error) : NULL;
    const bool done = frame && tsr_image_write(tsr_frame_layer(frame, TSR_LAYER_COLOR), path, error);
    tsr_frame_free(frame);
    tsr_scene_free(scene);
    tsr_context_free(context);
    return done;
}

static file_contents contents_of(fixture *test, const char *path) {
    file_contents contents;
    assert_ok(file_read(&test->memory, path, &contents, &test->error), test->error);
    return contents;
}

// Each run either says that memory ran out and leaves the earlier file, or writes the right picture.
static void fail_each_allocation(fixture *test, const job *task) {
    const char *path = fixture_path(test, task->output);
    assert_ok(render_to_file(task, path, &test->error), test->error);
    const file_contents right = contents_of(test, path);
    long failing = 0;
    for (bool reached = true; reached;) {
        tsr_error error = {""};
        atomic_store(&countdown, ++failing);
        const bool done = render_to_file(task, path, &error);
        reached = atomic_exchange(&countdown, 0) <= 0;
        const file_contents left = contents_of(test, path);
        if ((!done && !strstr(error.message, "out of memory")) || left.size != right.size ||
            memcmp(left.bytes, right.bytes, right.size) != 0) {
            fail_at(__FILE__, __LINE__, "%s, without allocation %ld: %s", task->input, failing,
                    done ? "another picture" : error.message);
        }
    }
    assert_true(failing > 20);
}

static void any_allocation_may_fail(void **state) {
    static const job jobs[] = {
        {SEEDS "room.yaml", "version=1", "a.png"},
        {SEEDS "yard.yaml", "environment=null", "a.exr"},
        {SEEDS "cached.yaml", "ao={quality: draft}", "a.pfm"},
        {SEEDS "cached.yaml", "ao={method: bunnell, quality: draft}", "a.pfm"},
        {SEEDS "cached.yaml", "ao={method: traced, quality: draft}", "a.pfm"},
        {SEEDS "tent-big.ply", "lights=[]", "a.jpg"},
        {SEEDS "tent.stl", "lights=[]", "a.hdr"},
        {SEEDS "flag.glb", "lights=[]", "a.pfm"},
    };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        fail_each_allocation(*state, &jobs[i]);
    }
}

static int files_in(const char *path) {
    DIR *folder = opendir(path);
    int count = -2;
    for (; folder && readdir(folder); count++) {
    }
    assert_true(folder && closedir(folder) == 0);
    return count;
}

// A limit on the size of files makes a write stop halfway, as a full disk does.
static void a_write_that_stops_halfway_leaves_only_the_earlier_file(void **state) {
    fixture *test = *state;
    const char *path = fixture_write(test, "a.png", "earlier");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){40, usual.rlim_max}), 0);
    const bool done = render_to_file(&(job){SEEDS "tent.stl", "lights=[]", NULL}, path, &test->error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);

    assert_false(done);
    assert_contains(test->error.message, "a.png: cannot write: File too large");
    assert_string_equal(fixture_read(test, "a.png"), "earlier");
    assert_int_equal(files_in(test->folder), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(any_allocation_may_fail),
        FIXTURE_TEST(a_write_that_stops_halfway_leaves_only_the_earlier_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
