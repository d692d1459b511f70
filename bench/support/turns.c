#include "support/turns.h"

typedef struct contender {
    tsr_context *context;
    tsr_scene *scene;
    double ms, total_ms;
} contender;

static contender enter(tsr_context *context, bench_input input) {
    return (contender){context, bench_scene(context, input.path, input.overrides), 0, 0};
}

// Frees their scenes.
static void take_turns(contender *entries, size_t count, int rounds) {
    for (int round = 0; round < rounds; round++) {
        for (contender *entry = entries; entry < entries + count; entry++) {
            const double ms = bench_statistics(entry->context, entry->scene).render_ms;
            entry->ms = round == 0 || ms < entry->ms ? ms : entry->ms;
            entry->total_ms += ms;
        }
    }
    for (size_t i = 0; i < count; i++) {
        tsr_scene_free(entries[i].scene);
    }
}

bench_pair bench_two(tsr_context *context, bench_input first, bench_input second, int rounds) {
    contender entries[] = {enter(context, first), enter(context, second)};
    take_turns(entries, COUNT_OF(entries), rounds);
    return (bench_pair){entries[0].ms, entries[1].ms};
}

machine_times bench_machines(const char *name, bench_input input, int rounds) {
    contender entries[1 + ISA_COUNT] = {enter(bench_context(1, NULL), input)};
    size_t sets = 0;
    for (; sets < ISA_COUNT && isa_is_supported((isa)sets); sets++) {
        entries[1 + sets] = enter(bench_context(2, isa_name((isa)sets)), input);
    }
    take_turns(entries, 1 + sets, rounds);

    machine_times times = {.thread_gain = entries[0].total_ms / entries[sets].total_ms};
    printf("%s:", name);
    for (size_t set = 0; set < sets; set++) {
        times.with_set[set] = entries[1 + set].ms;
        printf(" %s %.1f ms,", isa_name((isa)set), times.with_set[set]);
    }
    printf(" and on one thread %.1f ms\n", entries[0].ms);
    for (size_t i = 0; i <= sets; i++) {
        tsr_context_free(entries[i].context);
    }
    return times;
}
