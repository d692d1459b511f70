#include "load/scene/actor_parts.h"

#include "anim/reach.h"
#include "load/scene/keyframes.h"
#include "load/scene/suggest.h"
#include "load/scene/values.h"

#include <stdio.h>
#include <string.h>

typedef struct actor_reader {
    loader *load;
    actor *player;
    vec3 up;
    bool moves;
} actor_reader;

// One kind of named thing in a model.
typedef struct name_list {
    const char *noun;
    uint32_t count;
    const char *(*name_at)(const model_rig *rig, uint32_t index);
} name_list;

static const char *clip_name(const model_rig *rig, uint32_t index) {
    return rig->clips[index].name;
}

static const char *node_name(const model_rig *rig, uint32_t index) {
    return rig->bones.nodes[index].name;
}

static const char *weight_name(const model_rig *rig, uint32_t index) {
    return rig->weight_names[index];
}

static bool refuse_name(const actor_reader *reader, name_list list, const node *name) {
    char known[600] = "";
    size_t used = 0;
    uint32_t left_out = 0;
    suggestion nearest = suggest_for(name->text);
    for (uint32_t i = 0; i < list.count; i++) {
        const char *other = list.name_at(reader->player->rig, i);
        suggest_consider(&nearest, other);
        if (used + 128 < sizeof known) {
            used += (size_t)snprintf(known + used, sizeof known - used, "%s'%.80s'", i ? ", " : "", other);
        } else {
            left_out++;
        }
    }
    if (left_out > 0) {
        snprintf(known + used, sizeof known - used, " and %u more", left_out);
    }
    return FAIL_AT(name, reader->load->error, "the model has no %s '%.80s'; it has %s%s", list.noun,
                   name->text, list.count ? known : "none", nearest.text);
}

// The first from `start` on, or list.count.
static uint32_t find_name(const model_rig *rig, name_list list, const char *name, uint32_t start) {
    while (start < list.count && strcmp(list.name_at(rig, start), name) != 0) {
        start++;
    }
    return start;
}

// A name comes before an index that is written the same.
static bool find_name_or_index(const actor_reader *reader, name_list list, const node *name,
                               uint32_t *index) {
    *index = find_name(reader->player->rig, list, name->text, 0);
    const size_t digits = strspn(name->text, "0123456789");
    if (*index == list.count && digits > 0 && digits < 9 && !name->text[digits]) {
        *index = (uint32_t)strtoul(name->text, NULL, 10);
    }
    return *index < list.count || refuse_name(reader, list, name);
}

static bool find_node(const actor_reader *reader, const node *name, uint32_t *index) {
    const name_list nodes = {"joint", reader->player->bones->node_count, node_name};
    *index = find_name(reader->player->rig, nodes, name->text, 0);
    return *index < nodes.count || refuse_name(reader, nodes, name);
}

static bool read_keyed(actor_reader *reader, const key_table *table, const node *given, void *target,
                       track_set *tracks) {
    const bool done = keys_read(table, given, target, reader->load->error) &&
                      keyframes_read(reader->load, table, given, 0, tracks);
    reader->moves = reader->moves || tracks->count > 0;
    return done;
}

static bool read_layer(actor_reader *reader, const node *given, clip_layer *layers) {
    actor *player = reader->player;
    clip_description described = {0};
    clip_layer *layer = &described.layer;
    if (!read_keyed(reader, &clip_keys, given, &described, &layer->tracks)) {
        return false;
    }
    const name_list clips = {"clip", player->rig->clip_count, clip_name};
    uint32_t index = 0;
    if (described.name ? strcmp(described.name->text, "none") == 0 : !given && clips.count == 0) {
        return true;
    }
    if (described.name ? !find_name_or_index(reader, clips, described.name, &index)
                       : clips.count == 0 && !FAIL_AT(given, reader->load->error, "the model has no clips")) {
        return false;
    }
    layer->clip = &player->rig->clips[index];
    layers[player->layer_count++] = *layer;
    if (layer->speed != 0 && layer->clip->duration > 0) {
        const float seconds = min_float(layer->clip->duration / fabsf(layer->speed), (float)MAX_SCENE_TIME);
        reader->load->moves.duration = max_float(seconds, reader->load->moves.duration);
        reader->moves = true;
    }
    return true;
}

static bool read_layers(actor_reader *reader, const acting_description *acting) {
    tsr_error *error = reader->load->error;
    if (acting->clip && acting->clips) {
        return FAIL_AT(acting->clips, error, "give an object 'clip' or 'clips', not both");
    }
    const size_t count = acting->clips ? acting->clips->count : 1;
    clip_layer *layers = ARENA_NEW(&reader->load->scene->memory, clip_layer, count, error);
    reader->player->layers = layers;
    bool done = layers != NULL;
    for (size_t i = 0; done && i < count; i++) {
        done = read_layer(reader, acting->clips ? &acting->clips->items[i] : acting->clip, layers);
    }
    return done;
}

// A direction of the model in its rest pose, as a node sees it.
static vec3 seen_from(const skeleton *bones, uint32_t index, vec3 direction) {
    return vec3_normalize(affine_direction(affine_inverse(node_transform(bones, NULL, index)), direction));
}

// Exporters often key every joint's place, even one that stays put.
static bool travels(const track *path) {
    float first[3];
    track_sample(path, path->times[0], first);
    for (uint32_t i = 1; i < path->key_count; i++) {
        float place[3];
        track_sample(path, path->times[i], place);
        if (place[0] != first[0] || place[1] != first[1] || place[2] != first[2]) {
            return true;
        }
    }
    return false;
}

// Nodes are in order of depth, so the first is the highest. Past the last if none travels.
static uint32_t first_travelling(const actor *player) {
    size_t first = player->bones->node_count;
    for (size_t layer = 0; layer < player->layer_count; layer++) {
        const track_set channels = player->layers[layer].clip->channels;
        for (const track_binding *channel = channels.bindings;
             channel != END_OF(channels.bindings, channels.count); channel++) {
            const size_t index = channel->offset / sizeof(node_pose);
            if (index < first && channel->offset % sizeof(node_pose) == offsetof(node_pose, translation) &&
                travels(&channel->keys)) {
                first = index;
            }
        }
    }
    return (uint32_t)first;
}

static bool read_root(const actor_reader *reader, const acting_description *acting) {
    actor *player = reader->player;
    if (acting->root_joint && !find_node(reader, acting->root_joint, &player->root)) {
        return false;
    }
    if (acting->root_motion == ROOT_AUTHORED) {
        return true;
    }
    player->root = acting->root_joint ? player->root : first_travelling(player);
    if (player->root < player->bones->node_count) {
        player->root_motion = acting->root_motion;
        player->root_up = seen_from(player->bones, player->bones->nodes[player->root].parent, reader->up);
    }
    return true;
}

static bool read_joints(actor_reader *reader, const node *given) {
    joint_control *joints =
        ARENA_NEW(&reader->load->scene->memory, joint_control, given->count, reader->load->error);
    reader->player->joints = joints;
    reader->player->joint_count = given->count;
    bool done = joints != NULL;
    for (size_t i = 0; done && i < given->count; i++) {
        done = find_node(reader, node_key(given, i), &joints[i].node) &&
               read_keyed(reader, &joint_keys, node_value(given, i), &joints[i], &joints[i].tracks);
    }
    return done;
}

static bool read_morph(actor_reader *reader, const node *name, const node *value, morph_control *control) {
    loader *load = reader->load;
    const key weight = {.name = name->text, .type = KEY_NUMBER, RANGE(-1000, 1000), .keyable = true};
    if (!value_read(&weight, value, &control->weight, load->error)) {
        return false;
    }
    if (value->kind != NODE_MAP) {
        return true;
    }
    track_binding binding = {.offset = offsetof(morph_control, weight)};
    reader->moves = true;
    control->tracks.count = 1;
    return keyframes_read_track(load, &weight, value, &binding.keys) &&
           (control->tracks.bindings =
                arena_copy(&load->scene->memory, &binding, 1, sizeof binding, load->error));
}

// There is a control for each of the model's weights that is named; a later name for one replaces an earlier.
static bool read_morphs(actor_reader *reader, const node *given) {
    actor *player = reader->player;
    const name_list weights = {"morph target", player->rig->weight_count, weight_name};
    ARRAY(morph_control) controls = {0};
    bool done = true;
    for (size_t i = 0; done && i < given->count; i++) {
        const node *name = node_key(given, i);
        morph_control control = {0};
        done = find_name_or_index(reader, weights, name, &control.index) &&
               read_morph(reader, name, node_value(given, i), &control);
        for (; done && control.index < weights.count;
             control.index = find_name(player->rig, weights, name->text, control.index + 1)) {
            done = ARRAY_PUSH(controls, control, reader->load->error);
        }
    }
    player->morphs = done ? LOADER_KEEP(reader->load, controls) : NULL;
    player->morph_count = controls.count;
    ARRAY_FREE(controls);
    return player->morphs != NULL;
}

static bool read_chain(actor_reader *reader, const node *given, ik_chain *chain) {
    const skeleton_node *nodes = reader->player->bones->nodes;
    ik_description described = {0};
    uint32_t top = NO_NODE;
    if (!read_keyed(reader, &ik_keys, given, &described, &described.chain.tracks) ||
        !find_node(reader, described.joint, &described.chain.tip) ||
        (described.from && !find_node(reader, described.from, &top))) {
        return false;
    }
    *chain = described.chain;
    for (uint32_t above = nodes[chain->tip].parent; above != NO_NODE; above = nodes[above].parent) {
        if (++chain->length > MAX_CHAIN_JOINTS) {
            break;
        }
        if (described.from ? above == top : chain->length == 2 || nodes[above].parent == NO_NODE) {
            return true;
        }
    }
    return described.from ? FAIL_AT(described.from, reader->load->error,
                                    "'%.80s' is not among the %d joints above '%.80s'", described.from->text,
                                    MAX_CHAIN_JOINTS, described.joint->text)
                          : FAIL_AT(described.joint, reader->load->error,
                                    "'%.80s' has no joint above it to turn", described.joint->text);
}

static bool read_gaze(actor_reader *reader, const node *given, gaze *look) {
    const skeleton *bones = reader->player->bones;
    look_at_description described = {0};
    if (!read_keyed(reader, &look_at_keys, given, &described, &described.look.tracks) ||
        !find_node(reader, described.joint, &described.look.node)) {
        return false;
    }
    *look = described.look;
    const vec3 up = vec3_cross(vec3_cross(look->forward, reader->up), look->forward);
    look->up = seen_from(bones, look->node, vec3_normalize_or(up, vec3_perpendicular(look->forward)));
    look->forward = seen_from(bones, look->node, look->forward);
    return true;
}

static bool read_targets(actor_reader *reader, const acting_description *acting) {
    actor *player = reader->player;
    arena *memory = &reader->load->scene->memory;
    player->chain_count = node_count(acting->ik);
    player->gaze_count = node_count(acting->look_at);
    ik_chain *chains = ARENA_NEW(memory, ik_chain, player->chain_count, reader->load->error);
    gaze *gazes = ARENA_NEW(memory, gaze, player->gaze_count, reader->load->error);
    player->chains = chains;
    player->gazes = gazes;
    reader->moves = true;
    bool done = chains && gazes;
    for (size_t i = 0; done && i < player->chain_count; i++) {
        done = read_chain(reader, &acting->ik->items[i], &chains[i]);
    }
    for (size_t i = 0; done && i < player->gaze_count; i++) {
        done = read_gaze(reader, &acting->look_at->items[i], &gazes[i]);
    }
    return done;
}

static bool check_count(const node *list, const char *what, uint32_t limit, tsr_error *error) {
    return node_count(list) <= limit ||
           FAIL_AT(list, error, "%u %s on one object is more than the limit of %u", list->count, what, limit);
}

static bool check_counts(const acting_description *acting, tsr_error *error) {
    return check_count(acting->clips, "clips", SCENE_MAX_CLIPS, error) &&
           check_count(acting->joints, "joints", SCENE_MAX_CONTROLS, error) &&
           check_count(acting->morphs, "morphs", SCENE_MAX_CONTROLS, error) &&
           check_count(acting->ik, "chains", SCENE_MAX_CONTROLS, error) &&
           check_count(acting->look_at, "joints that look", SCENE_MAX_CONTROLS, error);
}

bool actor_parts_read(loader *load, const acting_description *acting, vec3 up, actor *player, bool *moves) {
    actor_reader reader = {load, player, up, false};
    player->skinning = acting->skinning;
    const bool done = check_counts(acting, load->error) && read_layers(&reader, acting) &&
                      read_root(&reader, acting) &&
                      (!acting->joints || read_joints(&reader, acting->joints)) &&
                      (!acting->morphs || read_morphs(&reader, acting->morphs)) &&
                      (!(acting->ik || acting->look_at) || read_targets(&reader, acting));
    *moves = reader.moves;
    return done;
}

bool actor_find_joint(loader *load, actor *player, const node *name, uint32_t *index) {
    return find_node(&(actor_reader){.load = load, .player = player}, name, index);
}
