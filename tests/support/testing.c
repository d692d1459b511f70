#include "support/testing.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_at(file, line, "%.9g is not within %g of %.9g", actual, tolerance, expected);
    }
}

void check_vec3_near(vec3 actual, vec3 expected, double tolerance, const char *file, int line) {
    const vec3 difference = vec3_abs(vec3_subtract(actual, expected));
    if (!vec3_is_finite(difference) || (double)vec3_largest(difference) > tolerance) {
        fail_at(file, line, "(%g, %g, %g) is not within %g of (%g, %g, %g)", (double)actual.x,
                (double)actual.y, (double)actual.z, tolerance, (double)expected.x, (double)expected.y,
                (double)expected.z);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        fail_at(file, line, "\"%s\" does not contain \"%s\"", text, part);
    }
}

static void record_warning(void *user, const char *message) {
    fixture *test = user;
    const size_t used = strlen(test->warnings);
    snprintf(test->warnings + used, sizeof test->warnings - used, "%s\n", message);
}

static void start_context(fixture *test, int threads, const char *set) {
    tsr_context_options options = tsr_default_context_options();
    options.threads = threads;
    options.isa = set;
    options.on_warning = record_warning;
    options.user = test;
    tsr_context_free(test->context);
    test->context = tsr_context_create(&options, &test->error);
    assert_ok(test->context, test->error);
}

void fixture_restart(fixture *test, int threads, isa set) {
    start_context(test, threads, isa_name(set));
}

int fixture_set_up(void **state) {
    fixture *test = calloc(1, sizeof *test);
    if (!test) {
        return -1;
    }
    *state = test;
    start_context(test, 2, getenv("TESSERA_ISA"));
    const char *parent = getenv("TMPDIR");
    char *folder = arena_format(&test->memory, &test->error, "%s/tessera-XXXXXX", parent ? parent : "/tmp");
    test->folder = folder ? mkdtemp(folder) : NULL;
    return test->folder ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int fixture_tear_down(void **state) {
    fixture *test = *state;
    const int status = nftw(test->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    tsr_context_free(test->context);
    arena_free(&test->memory);
    free(test);
    return status;
}

const char *fixture_path(fixture *test, const char *name) {
    const char *path = arena_format(&test->memory, &test->error, "%s/%s", test->folder, name);
    assert_ok(path, test->error);
    return path;
}

const char *fixture_write(fixture *test, const char *name, const char *text) {
    return fixture_write_bytes(test, name, text, strlen(text));
}

const char *fixture_write_bytes(fixture *test, const char *name, const void *bytes, size_t size) {
    const char *path = fixture_path(test, name);
    assert_ok(tsr_write_file(path, bytes, size, &test->error), test->error);
    return path;
}
