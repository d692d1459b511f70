#include "support/turns.h"

#include <pthread.h>

typedef struct contender {
    tsr_context *context;
    tsr_scene *scene;
    struct contender *beside; // renders at the same time, on another thread; may be NULL
    double ms, total_ms;
} contender;

static contender enter(tsr_context *context, bench_input input) {
    return (contender){.context = context, .scene = bench_scene(context, input.path, input.overrides)};
}

static void *take_turn(void *turn) {
    contender *entry = turn;
    pthread_t thread;
    const bool paired = entry->beside != NULL;
    tsr_error error;
    bench_require(!paired || pthread_create(&thread, NULL, take_turn, entry->beside) == 0 ||
                      FAIL(&error, "cannot start a thread"),
                  &error);
    const double ms = bench_statistics(entry->context, entry->scene).render_ms;
    entry->ms = entry->total_ms == 0 || ms < entry->ms ? ms : entry->ms;
    entry->total_ms += ms;
    if (paired) {
        pthread_join(thread, NULL);
    }
    return NULL;
}

static void take_turns(contender *entries, size_t count, int rounds) {
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            take_turn(&entries[i]);
        }
    }
}

static void leave(const contender *entry) {
    tsr_scene_free(entry->scene);
    tsr_context_free(entry->context);
}

bench_pair bench_two(tsr_context *context, bench_input first, bench_input second, int rounds) {
    contender entries[] = {enter(context, first), enter(context, second)};
    take_turns(entries, COUNT_OF(entries), rounds);
    tsr_scene_free(entries[0].scene);
    tsr_scene_free(entries[1].scene);
    return (bench_pair){entries[0].ms, entries[1].ms};
}

machine_times bench_machines(const char *name, bench_input input, int rounds) {
    enum { ALONE, TWIN, FIRST_SET };
    contender other_twin = enter(bench_context(1, NULL), input);
    contender entries[FIRST_SET + ISA_COUNT] = {enter(bench_context(1, NULL), input),
                                                enter(bench_context(1, NULL), input)};
    entries[TWIN].beside = &other_twin;
    size_t count = FIRST_SET;
    for (int set = 0; set < ISA_COUNT && isa_is_supported((isa)set); set++) {
        entries[count++] = enter(bench_context(2, isa_name((isa)set)), input);
    }
    take_turns(entries, count, rounds);

    const double alone = entries[ALONE].total_ms;
    machine_times times = {.thread_gain = alone / entries[count - 1].total_ms};
    printf("%s:", name);
    for (size_t set = 0; FIRST_SET + set < count; set++) {
        times.with_set[set] = entries[FIRST_SET + set].ms;
        printf(" %s %.1f ms,", isa_name((isa)set), times.with_set[set]);
    }
    printf(" and on one thread %.1f ms\n", entries[ALONE].ms);
    printf("  two renders that share nothing get %.2fx the work done\n",
           alone / entries[TWIN].total_ms + alone / other_twin.total_ms);
    leave(&other_twin);
    for (size_t i = 0; i < count; i++) {
        leave(&entries[i]);
    }
    return times;
}
