#include "load/formats/gltf/clips.h"

#include "load/formats/gltf/pointer_path.h"
#include "load/formats/gltf/pointers.h"

static const struct channel_path {
    const char *name;
    size_t offset; // in a node_pose
    uint32_t width;
} PATHS[] = {{"translation", offsetof(node_pose, translation), 3},
             {"rotation", offsetof(node_pose, rotation), 4},
             {"scale", offsetof(node_pose, scale), 3}};

static bool check_times(const gltf_object *sampler, const track *keys) {
    for (uint32_t i = 1; i < keys->key_count; i++) {
        if (keys->times[i] < keys->times[i - 1]) {
            return GLTF_FAIL(sampler, "its keys are out of order: key %u, at %g s, follows one at %g s", i,
                             (double)keys->times[i], (double)keys->times[i - 1]);
        }
    }
    return true;
}

// `keys` has its width already.
static bool read_sampler(rig_reader *reader, const gltf_object *sampler, unsigned shape, track *keys) {
    static const interpolation KINDS[] = {INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC};
    keys->interpolation = KINDS[GLTF_CHOICE(sampler, "interpolation", "LINEAR", "STEP", "CUBICSPLINE")];
    gltf_accessor input;
    gltf_accessor output;
    if (!gltf_require(sampler, "input") || !gltf_require(sampler, "output") ||
        !gltf_accessor_open(sampler, "input", GLTF_SCALAR, &input) ||
        !gltf_accessor_open(sampler, "output", shape, &output)) {
        return false;
    }
    const size_t each =
        keys->width / (size_t)output.components * (keys->interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    if (output.count % each != 0 || output.count / each != input.count) {
        return GLTF_FAIL(sampler, "has %zu times that need %zu values each, but %zu values", input.count,
                         each, output.count);
    }
    const bool checked = reader->ordered[input.index];
    reader->ordered[input.index] = true;
    keys->key_count = (uint32_t)input.count;
    keys->times = gltf_rig_floats(reader, &input);
    keys->values = keys->times ? gltf_rig_floats(reader, &output) : NULL;
    return keys->values && (checked || check_times(sampler, keys));
}

// False unless `path` is a part of the node's transform, its weights, or one of those as "weights/N".
static bool bind_node(const rig_reader *reader, size_t node, const char *path, track_binding *binding,
                      unsigned *shape) {
    const rig_place place = reader->places[node];
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        if (strcmp(path, PATHS[i].name) == 0) {
            *binding = (track_binding){{.width = PATHS[i].width, .is_rotation = PATHS[i].width == 4},
                                       place.node * sizeof(node_pose) + PATHS[i].offset};
            *shape = 1U << PATHS[i].width;
            return true;
        }
    }
    size_t first = 0;
    const char *rest = gltf_pointer_index(path, "weights/", &first);
    if (rest ? *rest != '\0' : strcmp(path, "weights") != 0) {
        return false;
    }
    *binding = (track_binding){{.width = rest ? first < place.weight_count : place.weight_count},
                               rig_weight_offset(reader->rig, place.first_weight + first)};
    *shape = GLTF_SCALAR;
    return true;
}

static bool read_pointer(pointer_reader *pointers, const gltf_object *link, track_binding *binding,
                         unsigned *shape) {
    const gltf_reader *file = pointers->rig->file;
    const char *pointer = gltf_require(link, "pointer") ? gltf_text(link, "pointer") : NULL;
    size_t node = 0;
    const char *path = gltf_pointer_index(pointer, "/nodes/", &node);
    if (path && *path == '/' && node < file->node_count &&
        bind_node(pointers->rig, node, path + 1, binding, shape)) {
        return true;
    }
    bool known = false;
    if (!pointer || !gltf_bind_pointer(pointers, link, binding, &known)) {
        return false;
    }
    *shape = 1U << binding->keys.width;
    return known ||
           draft_warn(file->draft, WARNING_UNSUPPORTED, "the animation of %.120s is left out", pointer);
}

// Leaves the width at 0 for a channel that moves nothing.
static bool read_target(pointer_reader *pointers, const gltf_object *channel, track_binding *binding,
                        unsigned *shape) {
    const gltf_object target = gltf_member(channel, "target");
    const gltf_object link = gltf_extension(&target, GLTF_POINTER);
    const size_t node = gltf_index(&target, "node", "nodes");
    const char *path = gltf_text(&target, "path");
    if (!gltf_require(&target, "path") || !path) {
        return false;
    }
    if (link.json && strcmp(path, "pointer") == 0) {
        return read_pointer(pointers, &link, binding, shape);
    }
    return (node != GLTF_NONE && bind_node(pointers->rig, node, path, binding, shape)) ||
           draft_warn(pointers->rig->file->draft, WARNING_UNSUPPORTED,
                      "animation channels with the path '%.40s'%s are left out", path,
                      node == GLTF_NONE ? " and no node" : "");
}

static bool read_channel(pointer_reader *pointers, const gltf_object *animation, size_t index,
                         track_binding *binding) {
    const gltf_object channel = gltf_item(animation, "channels", index);
    const size_t chosen = gltf_size(&channel, "sampler", 0);
    if (!gltf_require(&channel, "sampler") || chosen >= gltf_count(animation, "samplers")) {
        return GLTF_FAIL(&channel, "'sampler' points to samplers[%zu], but the animation has %zu", chosen,
                         gltf_count(animation, "samplers"));
    }
    const gltf_object sampler = gltf_item(animation, "samplers", chosen);
    unsigned shape = 0;
    return read_target(pointers, &channel, binding, &shape) &&
           (binding->keys.width == 0 || read_sampler(pointers->rig, &sampler, shape, &binding->keys));
}

static bool read_clip(pointer_reader *pointers, size_t index, rig_clip *clip) {
    rig_reader *reader = pointers->rig;
    const gltf_object given = gltf_item(&reader->file->document.root, "animations", index);
    const size_t count = gltf_count(&given, "channels");
    track_binding *channels = gltf_rig_allocate(reader, count, sizeof *channels);
    *clip = (rig_clip){.name = gltf_rig_name(&given, index), .channels = {channels, 0}};
    if (!channels || !clip->name) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        track_binding *next = &channels[clip->channels.count];
        if (!read_channel(pointers, &given, i, next)) {
            return false;
        }
        clip->channels.count += next->keys.width > 0;
    }
    clip->duration = tracks_end(clip->channels);
    return gltf_ok(&given);
}

bool gltf_read_clips(rig_reader *reader) {
    const size_t count = gltf_count(&reader->file->document.root, "animations");
    rig_clip *clips = gltf_rig_allocate(reader, count, sizeof *clips);
    reader->rig->clips = clips;
    reader->rig->clip_count = (uint32_t)count;
    pointer_reader pointers = {0};
    bool done = clips && (count == 0 || gltf_pointers_begin(&pointers, reader));
    for (size_t i = 0; done && i < count; i++) {
        done = read_clip(&pointers, i, &clips[i]);
    }
    done = done && gltf_pointers_finish(&pointers);
    gltf_pointers_free(&pointers);
    return done;
}
