#include "cli/render_output.h"

#include "cli/terminal.h"

#include <inttypes.h>
#include <string.h>

double job_time(const render_job *job, name_parts shot) {
    return job->plan.by_frame ? shot.frame / tsr_scene_fps(job->scene) : job->plan.options.time;
}

// 0 unless depth goes to a 16-bit file.
static double depth_unit_of(const layer_plan *layers) {
    for (size_t i = 0; i < layers->file_count; i++) {
        if (layers->files[i].layer == TSR_LAYER_DEPTH && layers->files[i].type == TSR_UINT16) {
            return layers->depth_unit;
        }
    }
    return 0;
}

static bool record_shot(const render_job *job, name_parts shot, const tsr_frame *frame, double write_ms,
                        tsr_error *error) {
    const tsr_frame_stats *cost = tsr_frame_statistics(frame);
    const double depth_unit = depth_unit_of(&job->plan.layers);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, tsr_image_hash(tsr_frame_layer(frame, TSR_LAYER_COLOR)));
    json_t *entry = json_pack(
        "{so ss sf sf sf sf sI sI so so sf so so}", //
        "file", json_from_text(job->totals->last_file.text), "hash", hash, "ao_ms", cost->ao_ms, "shadow_ms",
        cost->shadow_ms, "render_ms", cost->render_ms, "write_ms", write_ms, "triangles",
        (json_int_t)cost->triangles, "triangles_drawn", (json_int_t)cost->triangles_drawn, "input",
        json_from_text(shot.input), "view", json_from_text(shot.view ? shot.view->name : NULL), "time",
        job_time(job, shot), "camera", json_from_camera(tsr_frame_camera(frame)), "depth_unit",
        depth_unit > 0 ? json_real(depth_unit) : json_null());
    return json_array_append_new(job->totals->statistics, entry) == 0 || command_fail(error, "out of memory");
}

static json_t *labels_json(const tsr_frame *frame, tsr_layer layer) {
    json_t *list = json_array();
    const tsr_label *label = NULL;
    for (size_t i = 0; (label = tsr_frame_label(frame, layer, i)); i++) {
        json_t *entry = json_pack("{sI so sI s[iiii] sI}", "id", (json_int_t)label->id, "name",
                                  json_from_text(label->name), "object", (json_int_t)label->object_id, "box",
                                  label->box.x, label->box.y, label->box.width, label->box.height, "pixels",
                                  (json_int_t)label->pixels);
        if (json_array_append_new(list, entry) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static bool write_labels(const tsr_frame *frame, const char *path, tsr_error *error) {
    json_t *document = json_object();
    for (tsr_layer layer = 0; document && layer < TSR_LAYER_COUNT; layer++) {
        if (layer_has_labels(layer) && tsr_frame_layer(frame, layer) &&
            json_object_set_new(document, tsr_layer_name(layer), labels_json(frame, layer)) != 0) {
            json_decref(document);
            document = NULL;
        }
    }
    return json_write(document, path, error);
}

static bool write_image(render_job *job, shot_number shot, tsr_layer layer, const tsr_image *image,
                        tsr_error *error) {
    const char *path = job->totals->last_file.text;
    if (job->plan.destination == TO_FILES) {
        return tsr_image_write_with(job->call->context, image, path, error);
    }
    tsr_apng **animation = &job->animations[layer];
    *animation = *animation ? *animation : tsr_apng_create(tsr_scene_fps(job->scene), error);
    bool done = *animation && tsr_apng_add(*animation, image, error);
    if (done && plan_ends_animation(&job->plan, shot)) {
        done = tsr_apng_write(*animation, path, error);
        tsr_apng_free(*animation);
        *animation = NULL;
    }
    return done;
}

static bool write_file(render_job *job, shot_number shot, size_t index, const tsr_frame *frame,
                       tsr_error *error) {
    const layer_plan *layers = &job->plan.layers;
    output_name *name = &job->totals->last_file;
    if (job->plan.destination == TO_STANDARD_OUTPUT) {
        *name = job->plan.pattern;
        return tsr_stream_png(tsr_frame_layer(frame, TSR_LAYER_COLOR), stdout, error);
    }
    if (!plan_file_name(&job->plan, plan_shot(&job->plan, shot), index, name, error) ||
        !command_may_write(job->call, name->text, error)) {
        return false;
    }
    if (index == layers->file_count) {
        return write_labels(frame, name->text, error);
    }
    if (index == 0 && layers->inside) {
        return tsr_frame_write_exr(frame, layers->inside, name->text, error);
    }
    const layer_file *file = &layers->files[index];
    const tsr_image *image = tsr_frame_layer(frame, file->layer);
    if (image->type == file->type) {
        return write_image(job, shot, file->layer, image, error);
    }
    tsr_error cause;
    tsr_image *encoded = tsr_layer_encode(image, file->layer, file->type, layers->depth_unit, &cause);
    const bool done = encoded ? write_image(job, shot, file->layer, encoded, error)
                              : command_fail(error, "%s: %s", name->text, cause.message);
    tsr_image_free(encoded);
    return done;
}

static bool write_shard(render_job *job, const tsr_frame *frame, tsr_error *error) {
    const layer_plan *layers = &job->plan.layers;
    enum { MOST_FILES = sizeof layers->files / sizeof *layers->files };
    output_name names[MOST_FILES];
    tsr_named_image images[MOST_FILES];
    tsr_image *encoded[MOST_FILES] = {NULL};
    bool done = plan_shard_name(&job->plan, &job->totals->last_file, error);
    for (size_t i = 0; done && i < layers->file_count; i++) {
        const layer_file *file = &layers->files[i];
        images[i] = (tsr_named_image){names[i].text, tsr_frame_layer(frame, file->layer)};
        if (images[i].image->type != file->type) {
            images[i].image = encoded[i] =
                tsr_layer_encode(images[i].image, file->layer, file->type, layers->depth_unit, error);
        }
        done = images[i].image && plan_file_name(&job->plan, plan_shot(&job->plan, 0), i, &names[i], error);
    }
    done =
        done && tsr_frame_write_shard(frame, images, layers->file_count, job->totals->last_file.text, error);
    for (size_t i = 0; i < layers->file_count; i++) {
        tsr_image_free(encoded[i]);
    }
    return done;
}

static bool add_to_sheet(render_job *job, shot_number number, const tsr_image *picture, tsr_error *error) {
    const name_parts shot = plan_shot(&job->plan, number);
    char frame[24] = "";
    if (job->plan.first_frame != job->plan.last_frame) {
        snprintf(frame, sizeof frame, "%s%d", shot.view ? " " : "frame ", shot.frame);
    }
    char label[512];
    snprintf(label, sizeof label, "%.200s%s%.200s%s", output_name_default(shot.input, "").text,
             shot.view || frame[0] ? "\n" : "", shot.view ? shot.view->name : "", frame);
    job->last_on_sheet = number;
    return tsr_sheet_add(job->totals->sheet, picture, label, error);
}

bool output_catch_up_sheet(render_job *job, shot_number shot, tsr_error *error) {
    bool done = true;
    for (shot_number next;
         done && job->totals->sheet && (next = plan_shot_in_shard(&job->plan, job->last_on_sheet)) != shot;) {
        output_name name;
        tsr_image *picture = plan_file_name(&job->plan, plan_shot(&job->plan, next), 0, &name, error)
                                 ? tsr_image_read(name.text, error)
                                 : NULL;
        done = picture && add_to_sheet(job, next, picture, error);
        tsr_image_free(picture);
    }
    return done;
}

// The colour is written last, so that its file shows that the shot is whole.
bool output_write_shot(render_job *job, shot_number shot, const tsr_frame *frame, tsr_error *error) {
    render_totals *totals = job->totals;
    const double start = terminal_clock_ms();
    const bool is_split = job->plan.options.shard_count > 0;
    if (is_split && !write_shard(job, frame, error)) {
        return false;
    }
    for (size_t file = is_split ? 0 : plan_count_files(&job->plan); file-- > 0;) {
        if (!write_file(job, shot, file, frame, error)) {
            return false;
        }
    }
    totals->shots_written++;
    return (!totals->statistics ||
            record_shot(job, plan_shot(&job->plan, shot), frame, terminal_clock_ms() - start, error)) &&
           (!totals->sheet || (output_catch_up_sheet(job, shot, error) &&
                               add_to_sheet(job, shot, tsr_frame_layer(frame, TSR_LAYER_COLOR), error)));
}

// An 8-bit depth is only for looking at, so it is left out. 0 if there is none.
static size_t find_depth_file(const layer_plan *layers) {
    for (size_t i = 1; i < layers->file_count; i++) {
        if (layers->files[i].layer == TSR_LAYER_DEPTH && layers->files[i].type != TSR_UINT8) {
            return i;
        }
    }
    return 0;
}

// The caller frees `*path`.
static bool copy_file_name(const render_plan *plan, name_parts shot, size_t file, char **path,
                           tsr_error *error) {
    output_name name;
    return plan_file_name(plan, shot, file, &name, error) &&
           ((*path = strdup(name.text)) != NULL || command_fail(error, "out of memory"));
}

// `paths` has room for two.
static bool describe_shot(const render_job *job, name_parts shot, tsr_shot *described, char **paths,
                          tsr_error *error) {
    const layer_plan *layers = &job->plan.layers;
    const size_t depth = find_depth_file(layers);
    if (!copy_file_name(&job->plan, shot, 0, &paths[0], error) ||
        (depth && !copy_file_name(&job->plan, shot, depth, &paths[1], error))) {
        return false;
    }
    *described =
        (tsr_shot){.image_path = paths[0],
                   .depth_path = paths[1],
                   .depth_unit = depth && layers->files[depth].type == TSR_UINT16 ? layers->depth_unit : 0};
    if (shot.view) {
        described->camera = shot.view->camera;
    }
    return shot.view ||
           tsr_scene_camera(job->call->context, job->scene, job_time(job, shot), &described->camera, error);
}

bool output_write_cameras(const render_job *job, tsr_error *error) {
    const size_t count = (size_t)plan_count_shots(&job->plan);
    output_name path;
    if (count > TSR_MAX_VIEWS) {
        return command_fail(error, "--cameras: %zu pictures is more than the limit of %d", count,
                            TSR_MAX_VIEWS);
    }
    tsr_shot *shots = calloc(count, sizeof *shots);
    char **paths = calloc(2 * count, sizeof *paths);
    bool done = shots && paths;
    if (!done) {
        command_fail(error, "out of memory");
    }
    for (size_t i = 0; done && i < count; i++) {
        done = describe_shot(job, plan_shot(&job->plan, (shot_number)i), &shots[i], &paths[2 * i], error);
    }
    done = done && output_name_of_input(job->plan.cameras_pattern, job->plan.input, &path, error) &&
           command_may_write(job->call, path.text, error) && tsr_shots_write(shots, count, path.text, error);
    for (size_t i = 0; paths && i < 2 * count; i++) {
        free(paths[i]);
    }
    free(paths);
    free(shots);
    return done;
}
