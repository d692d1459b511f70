// Comparing two models or scenes: from several views, each with one camera that is fitted to both.
#include "base/file.h"
#include "review/diff/changes.h"
#include "review/diff/diff.h"
#include "review/listener.h"

#include <math.h>

#define DEFAULT_VIEWS "iso,front,back,left,right,top,bottom"
#define OWN_CAMERA_VIEW "camera"

// One side renders this many views in a row, since they share its AO and shadows.
enum { VIEWS_PER_BATCH = 16 };

typedef struct model_pair {
    const diff_run *run;
    check_record *record;
    const char *paths[SIDES]; // one may be NULL, and then so is its scene
    tsr_scene *scenes[SIDES];
    tsr_views *fitted;
    bool has_own_cameras; // a first view, in which each scene keeps its camera
    check_record *views;
    size_t view_count;
    size_t worst; // the most changed view so far
    tsr_frame *worst_frames[SIDES];
    listener progress;
    int side; // whose warnings are being given
    note_list warnings;
    bool lost_warning;
} model_pair;

static void keep_warning(void *user, const char *message) {
    model_pair *pair = user;
    const tsr_note_kind kind = pair->side == REFERENCE ? TSR_NOTE_REFERENCE_WARNING : TSR_NOTE_WARNING;
    for (size_t index = 0; index < pair->warnings.notes.count; index++) {
        const tsr_note *earlier = &pair->warnings.notes.items[index];
        if (earlier->kind == kind && strcmp(earlier->text, message) == 0) {
            return;
        }
    }
    pair->lost_warning |= !notes_add(&pair->warnings, kind, "%s", message);
}

// A scene has a size of its own, and a model gets one that suits a report.
static bool load_side(model_pair *pair, int side, tsr_error *error) {
    static const char *const model_size[] = {"image.width=512", "image.height=512"};
    const tsr_diff_options *options = pair->run->options;
    const size_t own = is_model_name(pair->paths[side]) ? COUNT_OF(model_size) : 0;
    const size_t count = own + options->override_count;
    const char **overrides = ARENA_NEW(&pair->run->report->memory, const char *, count, error);
    for (size_t index = 0; overrides && index < count; index++) {
        overrides[index] = index < own ? model_size[index] : options->overrides[index - own];
    }
    pair->side = side;
    pair->scenes[side] =
        overrides ? tsr_scene_load(pair->run->context, pair->paths[side], overrides, count, error) : NULL;
    return pair->scenes[side] != NULL;
}

static bool find_shared_bounds(const model_pair *pair, tsr_bounds *bounds, tsr_error *error) {
    bool found = false;
    *bounds = (tsr_bounds){0};
    for (int side = 0; side < SIDES; side++) {
        tsr_scene_summary summary = {0};
        if (pair->scenes[side] && !tsr_scene_summarize(pair->scenes[side], &summary, error)) {
            return false;
        }
        for (int axis = 0; summary.instances > 0 && axis < 3; axis++) {
            if (!found || summary.low[axis] < bounds->low[axis]) {
                bounds->low[axis] = summary.low[axis];
            }
            if (!found || summary.high[axis] > bounds->high[axis]) {
                bounds->high[axis] = summary.high[axis];
            }
        }
        found |= summary.instances > 0;
    }
    return true;
}

static bool plan_views(model_pair *pair, tsr_error *error) {
    const char *list = pair->run->options->views;
    const int lens_side = pair->scenes[REFERENCE] ? REFERENCE : IMAGE;
    tsr_bounds bounds;
    pair->fitted = find_shared_bounds(pair, &bounds, error)
                       ? tsr_views_create(pair->run->context, pair->scenes[lens_side],
                                          list ? list : DEFAULT_VIEWS, &bounds, error)
                       : NULL;
    if (!pair->fitted) {
        return false;
    }
    pair->has_own_cameras = !list;
    for (int side = 0; side < SIDES; side++) {
        pair->has_own_cameras &= !pair->paths[side] || !is_model_name(pair->paths[side]);
    }
    pair->view_count = pair->has_own_cameras + tsr_views_count(pair->fitted);
    pair->views = ARENA_NEW(&pair->run->report->memory, check_record, pair->view_count, error);
    return pair->views != NULL;
}

// NULL for the view with the scenes' own cameras.
static const tsr_view *fitted_view(const model_pair *pair, size_t index) {
    return pair->has_own_cameras && index == 0 ? NULL
                                               : tsr_views_at(pair->fitted, index - pair->has_own_cameras);
}

static tsr_frame *render_view(model_pair *pair, int side, size_t index, tsr_error *error) {
    const tsr_view *view = fitted_view(pair, index);
    tsr_render_options options = tsr_default_render_options();
    options.camera = view ? &view->camera : NULL;
    options.color_type = TSR_UINT8;
    pair->side = side;
    listener_name_step(&pair->progress, "%s, view %zu of %zu", path_file_name(pair->paths[side]), index + 1,
                       pair->view_count);
    return tsr_render(pair->run->context, pair->scenes[side], &options, error);
}

static const tsr_image *color_of(const tsr_frame *frame) {
    return frame ? tsr_frame_layer(frame, TSR_LAYER_COLOR) : NULL;
}

// If this is the worst view so far, `frames` are exchanged for those of the last one.
static bool compare_view(model_pair *pair, size_t index, tsr_frame *frames[SIDES], tsr_error *error) {
    check_record *view = &pair->views[index];
    const tsr_view *fitted = fitted_view(pair, index);
    view->check.name =
        arena_format(&pair->run->report->memory, error, "%s", fitted ? fitted->name : OWN_CAMERA_VIEW);
    if (!view->check.name ||
        !diff_images(pair->run, view, color_of(frames[REFERENCE]), color_of(frames[IMAGE]), error)) {
        return false;
    }
    if (index == 0 || record_rank_order(view, &pair->views[pair->worst]) < 0) {
        pair->worst = index;
        for (int side = 0; side < SIDES; side++) {
            tsr_frame *earlier = pair->worst_frames[side];
            pair->worst_frames[side] = frames[side];
            frames[side] = earlier;
        }
    }
    return true;
}

static bool compare_batch(model_pair *pair, size_t first, size_t count, tsr_error *error) {
    tsr_frame *frames[VIEWS_PER_BATCH][SIDES] = {0};
    bool done = true;
    for (int side = 0; side < SIDES; side++) {
        for (size_t index = 0; done && pair->scenes[side] && index < count; index++) {
            frames[index][side] = render_view(pair, side, first + index, error);
            done = frames[index][side] != NULL;
        }
    }
    for (size_t index = 0; index < count; index++) {
        done = done && compare_view(pair, first + index, frames[index], error);
        tsr_frame_free(frames[index][REFERENCE]);
        tsr_frame_free(frames[index][IMAGE]);
    }
    return done;
}

// The record takes the figures and the pictures of its worst view.
static bool conclude(model_pair *pair, tsr_error *error) {
    check_record *record = pair->record;
    size_t failed = 0;
    for (size_t index = 0; index < pair->view_count; index++) {
        failed += pair->views[index].check.outcome == TSR_OUTCOME_FAILED;
    }
    if (pair->scenes[REFERENCE] && pair->scenes[IMAGE]) {
        qsort(pair->views, pair->view_count, sizeof *pair->views, record_rank_order);
    }
    const tsr_check *worst = &pair->views[0].check;
    record->views = pair->views;
    record->view_count = pair->view_count;
    record->scale = pair->views[0].scale;
    memcpy(record->pictures, pair->views[0].pictures, sizeof record->pictures);
    record->check.outcome = worst->outcome;
    record->check.difference = worst->difference;
    record->check.message = failed == 0 ? worst->message
                                        : arena_format(&pair->run->report->memory, error,
                                                       "%zu of %zu views differ, '%s' most: %s", failed,
                                                       pair->view_count, worst->name, worst->message);
    return record->check.message &&
           diff_write_heat_map(pair->run, &record->check, color_of(pair->worst_frames[REFERENCE]),
                               color_of(pair->worst_frames[IMAGE]), error);
}

static bool keep_notes(model_pair *pair, tsr_error *error) {
    note_list all = {&pair->run->report->memory, .error = error};
    size_t warning_counts[SIDES] = {0};
    for (size_t index = 0; index < pair->warnings.notes.count; index++) {
        warning_counts[pair->warnings.notes.items[index].kind == TSR_NOTE_WARNING ? IMAGE : REFERENCE]++;
    }
    bool done = !pair->scenes[REFERENCE] || !pair->scenes[IMAGE] ||
                (notes_compare_scenes(&all, pair->scenes[REFERENCE], pair->scenes[IMAGE]) &&
                 notes_compare_counts(&all, "warnings", warning_counts[REFERENCE], warning_counts[IMAGE]));
    for (size_t index = 0; done && index < pair->warnings.notes.count; index++) {
        done = ARRAY_PUSH(all.notes, pair->warnings.notes.items[index], error);
    }
    pair->record->notes =
        done ? arena_copy(all.memory, all.notes.items, all.notes.count, sizeof(tsr_note), error) : NULL;
    pair->record->note_count = pair->record->notes ? all.notes.count : 0;
    ARRAY_FREE(all.notes);
    return pair->record->notes && (!pair->lost_warning || FAIL(error, "out of memory"));
}

bool diff_model_files(const diff_run *run, check_record *record, tsr_error *error) {
    model_pair pair = {run,
                       record,
                       {record->check.reference_path, record->check.image_path},
                       .warnings = {&run->report->memory, .error = error}};
    listener_attach(&pair.progress, run->context);
    pair.progress.on_warning = keep_warning;
    pair.progress.user = &pair;
    listener_name_step(&pair.progress, "%s", path_file_name(record->check.name));
    bool done = true;
    for (int side = 0; done && side < SIDES; side++) {
        done = !pair.paths[side] || load_side(&pair, side, error);
    }
    done = done && plan_views(&pair, error);
    for (size_t first = 0; done && first < pair.view_count; first += VIEWS_PER_BATCH) {
        const size_t left = pair.view_count - first;
        done = compare_batch(&pair, first, left < VIEWS_PER_BATCH ? left : VIEWS_PER_BATCH, error);
    }
    done = done && conclude(&pair, error) && keep_notes(&pair, error);
    listener_detach(&pair.progress);
    ARRAY_FREE(pair.warnings.notes);
    tsr_views_free(pair.fitted);
    for (int side = 0; side < SIDES; side++) {
        tsr_frame_free(pair.worst_frames[side]);
        tsr_scene_free(pair.scenes[side]);
    }
    return done;
}
