#include "review/diff/changes.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Bounds that differ by less than this share of their size are rounding, as from saving in another format.
static const double BOUNDS_PRECISION = 1e-5;

bool notes_add(note_list *list, tsr_note_kind kind, const char *format, ...) {
    char text[sizeof list->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const tsr_note note = {kind, .text = arena_format(list->memory, list->error, "%s", text)};
    return note.text && ARRAY_PUSH(list->notes, note, list->error);
}

bool notes_compare_counts(note_list *list, const char *name, uint64_t before, uint64_t after) {
    return before == after ||
           notes_add(list, TSR_NOTE_CHANGE, "%s: %" PRIu64 " -> %" PRIu64, name, before, after);
}

change_text describe_change(const double *before, const double *after, int count) {
    enum { FEWEST_DIGITS = 4, MOST_DIGITS = 17 };
    const double *const values[] = {before, after};
    char texts[2][88] = {"", ""};
    for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS && strcmp(texts[0], texts[1]) == 0; digits++) {
        for (int side = 0; side < 2; side++) {
            const double *value = values[side];
            if (count == 1) {
                snprintf(texts[side], sizeof texts[side], "%.*g", digits, value[0]);
            } else {
                snprintf(texts[side], sizeof texts[side], "[%.*g, %.*g, %.*g]", digits, value[0], digits,
                         value[1], digits, value[2]);
            }
        }
    }
    change_text change;
    snprintf(change.text, sizeof change.text, "%s -> %s", texts[0], texts[1]);
    return change;
}

static bool compare_bounds(note_list *list, const tsr_scene_summary summaries[2]) {
    double sizes[2][3];
    double centers[2][3];
    double longest[2] = {0};
    for (int side = 0; side < 2; side++) {
        for (int axis = 0; axis < 3; axis++) {
            sizes[side][axis] = summaries[side].high[axis] - summaries[side].low[axis];
            centers[side][axis] = (summaries[side].high[axis] + summaries[side].low[axis]) / 2;
            longest[side] = sizes[side][axis] > longest[side] ? sizes[side][axis] : longest[side];
        }
    }
    const double least = BOUNDS_PRECISION * longest[longest[1] > longest[0]];
    const double scale = longest[0] > 0 ? longest[1] / longest[0] : 0;
    bool resized = false;
    bool moved = false;
    bool scaled_evenly = scale > 0;
    for (int axis = 0; axis < 3; axis++) {
        resized |= fabs(sizes[1][axis] - sizes[0][axis]) > least;
        moved |= fabs(centers[1][axis] - centers[0][axis]) > least;
        scaled_evenly &= fabs(sizes[1][axis] - scale * sizes[0][axis]) <= least;
    }
    char factor[48] = "";
    if (scaled_evenly) {
        snprintf(factor, sizeof factor, ", scaled by %.6g", scale);
    }
    return (!resized || notes_add(list, TSR_NOTE_CHANGE, "size of the bounds: %s%s",
                                  describe_change(sizes[0], sizes[1], 3).text, factor)) &&
           (!moved || notes_add(list, TSR_NOTE_CHANGE, "centre of the bounds: %s",
                                describe_change(centers[0], centers[1], 3).text));
}

// The sums over all objects.
static tsr_object_summary sum_objects(const tsr_scene *scene, size_t count) {
    tsr_object_summary sum = {0};
    for (size_t index = 0; index < count; index++) {
        const tsr_object_summary object = tsr_scene_object(scene, index);
        sum.clips += object.clips;
        sum.nodes += object.nodes;
        sum.morph_targets += object.morph_targets;
    }
    return sum;
}

bool notes_compare_scenes(note_list *list, const tsr_scene *before, const tsr_scene *after) {
    tsr_scene_summary summaries[2];
    const tsr_scene_summary *a = &summaries[0];
    const tsr_scene_summary *b = &summaries[1];
    if (!tsr_scene_summarize(before, &summaries[0], list->error) ||
        !tsr_scene_summarize(after, &summaries[1], list->error)) {
        return false;
    }
    const tsr_object_summary rigs[] = {sum_objects(before, a->objects), sum_objects(after, b->objects)};
    const struct {
        const char *name;
        uint64_t before, after;
    } counts[] = {
        {"triangles", a->triangles, b->triangles},
        {"lines", a->lines, b->lines},
        {"points", a->points, b->points},
        {"objects", a->objects, b->objects},
        {"instances", a->instances, b->instances},
        {"meshes", a->meshes, b->meshes},
        {"materials", a->materials, b->materials},
        {"textures", a->textures, b->textures},
        {"lights", a->lights, b->lights},
        {"cameras", a->model_cameras, b->model_cameras},
        {"clips", rigs[0].clips, rigs[1].clips},
        {"nodes", rigs[0].nodes, rigs[1].nodes},
        {"morph targets", rigs[0].morph_targets, rigs[1].morph_targets},
    };
    bool done = compare_bounds(list, summaries);
    for (size_t index = 0; done && index < COUNT_OF(counts); index++) {
        done = notes_compare_counts(list, counts[index].name, counts[index].before, counts[index].after);
    }
    return done &&
           (a->seconds == b->seconds || notes_add(list, TSR_NOTE_CHANGE, "seconds of animation: %s",
                                                  describe_change(&a->seconds, &b->seconds, 1).text)) &&
           notes_compare_materials(list, before, after);
}
