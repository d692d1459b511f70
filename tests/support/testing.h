// What every test program needs: cmocka, assertions with useful messages, a context and a scratch folder.
#ifndef SUPPORT_TESTING_H
#define SUPPORT_TESTING_H

#include "base/context.h"
#include "base/vector.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Ends the test. Unlike cmocka's own failures, static analysis knows that it does.
_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

// For a call that returns true or a pointer, and otherwise fills `error`.
#define assert_ok(result, error) ((result) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", (error).message))

#define assert_near(actual, expected, tolerance)                                                             \
    check_near((double)(actual), (double)(expected), (double)(tolerance), __FILE__, __LINE__)
#define assert_vec3_near(actual, expected, tolerance)                                                        \
    check_vec3_near(actual, expected, (double)(tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_vec3_near(vec3 actual, vec3 expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

// The state of a test declared with FIXTURE_TEST.
typedef struct fixture {
    tsr_context *context; // two threads
    arena memory;
    tsr_error error;
    const char *folder;  // empty at the start, removed at the end
    char warnings[8192]; // those given so far, one a line
} fixture;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

// Replaces the context, and so frees what it holds.
void fixture_restart(fixture *test, int threads, isa set);

// These return the path of `name` in the scratch folder.
const char *fixture_path(fixture *test, const char *name);
const char *fixture_write(fixture *test, const char *name, const char *text);
const char *fixture_write_bytes(fixture *test, const char *name, const void *bytes, size_t size);

#endif
