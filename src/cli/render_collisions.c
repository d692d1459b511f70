#include "cli/render_collisions.h"

#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

// Outputs are numbered, so that only their names' hashes need be kept.
typedef struct output_list {
    const invocation *call;
    const render_plan *plan;
    size_t views, files, per_input, count;
} output_list;

typedef struct output {
    output_name name;  // empty if it is not written
    char meaning[640]; // for messages
} output;

static const char *const run_flags[] = {"--stats", "--sheet"};

// "./a//b" becomes "a/b".
static void tidy(char *path) {
    char *to = path;
    for (const char *from = path; *from;) {
        const bool at_part = to == path || to[-1] == '/';
        if (at_part && from[0] == '.' && from[1] == '/') {
            from += 1 + strspn(from + 1, "/");
        } else if (*from == '/' && to > path && at_part) {
            from++;
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

static bool name_output(const output_list *list, size_t index, output *found, tsr_error *error) {
    const render_plan *plan = list->plan;
    found->name.text[0] = '\0';
    if (index < COUNT_OF(run_flags)) {
        const char *path = option_value(list->call, run_flags[index]);
        snprintf(found->name.text, sizeof found->name.text, "%s", path && strcmp(path, "-") != 0 ? path : "");
        snprintf(found->meaning, sizeof found->meaning, "%s", run_flags[index]);
        return true;
    }
    index -= COUNT_OF(run_flags);
    const size_t within = index % list->per_input;
    name_parts shot = {list->call->operands[index / list->per_input], NULL, plan->first_frame};
    if (within == 0) {
        snprintf(found->meaning, sizeof found->meaning, "the cameras of %.300s", shot.input);
        return !plan->cameras_pattern ||
               output_name_of_input(plan->cameras_pattern, shot.input, &found->name, error);
    }
    const size_t file = (within - 1) % list->files;
    shot.view = plan->views ? tsr_views_at(plan->views, (within - 1) / list->files) : NULL;
    snprintf(found->meaning, sizeof found->meaning, "the %s of %.300s%s%.200s",
             file < plan->layers.file_count ? tsr_layer_name(plan->layers.files[file].layer) : "labels",
             shot.input, shot.view ? " from " : "", shot.view ? shot.view->name : "");
    return plan->destination == TO_STANDARD_OUTPUT || plan_file_name(plan, shot, file, &found->name, error);
}

static bool describe(const output_list *list, size_t index, output *found, tsr_error *error) {
    const bool named = name_output(list, index, found, error);
    tidy(found->name.text);
    return named;
}

// FNV-1a.
static uint64_t hash_name(const char *name) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *name; name++) {
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3U;
    }
    return hash;
}

static bool refuse(const output_list *list, const output *first, const output *second, tsr_error *error) {
    const char *pattern = list->plan->pattern.text;
    const char *cameras = list->plan->cameras_pattern;
    const bool several = list->call->operand_count > 1;
    const char *hint = list->views > 1 && !strstr(pattern, VIEW_PLACE)      ? "; put " VIEW_PLACE " in -o"
                       : several && !strstr(pattern, NAME_PLACE)            ? "; put " NAME_PLACE " in -o"
                       : several && cameras && !strstr(cameras, NAME_PLACE) ? "; put " NAME_PLACE
                                                                              " in --cameras"
                                                                            : "";
    return command_fail(error, "%s: %s and %s would overwrite each other%s", first->name.text, first->meaning,
                        second->meaning, hint);
}

typedef struct slot {
    uint64_t hash;
    size_t taken_by; // 1 + an output's number
} slot;

static bool check_all(const output_list *list, slot *slots, size_t capacity, tsr_error *error) {
    output current;
    output earlier;
    for (size_t index = 0; index < list->count; index++) {
        if (!describe(list, index, &current, error)) {
            return false;
        }
        if (!current.name.text[0]) {
            continue;
        }
        const uint64_t hash = hash_name(current.name.text);
        size_t at = hash % capacity;
        for (; slots[at].taken_by; at = (at + 1) % capacity) {
            if (slots[at].hash == hash && describe(list, slots[at].taken_by - 1, &earlier, error) &&
                strcmp(earlier.name.text, current.name.text) == 0) {
                return refuse(list, &earlier, &current, error);
            }
        }
        slots[at] = (slot){hash, index + 1};
    }
    return true;
}

bool collisions_check(const invocation *call, const render_plan *plan, tsr_error *error) {
    // The views that an animation's name does not tell apart are its frames.
    const bool apart =
        plan->views && (plan->destination == TO_FILES || strstr(plan->pattern.text, VIEW_PLACE));
    output_list list = {call, plan, apart ? tsr_views_count(plan->views) : 1,
                        .files = plan_count_files(plan)};
    list.per_input = 1 + list.views * list.files;
    list.count = COUNT_OF(run_flags) + call->operand_count * list.per_input;
    const size_t capacity = 2 * list.count + 1;
    slot *slots = calloc(capacity, sizeof *slots);
    const bool done = slots ? check_all(&list, slots, capacity, error) : command_fail(error, "out of memory");
    free(slots);
    return done;
}
