#include "load/scene/object_keys.h"

#include "load/scene/detail.h"
#include "load/scene/keyframes.h"
#include "load/scene/matrix_keys.h"
#include "load/scene/scalars.h"
#include "load/scene/simulation_keys.h"
#include "load/scene/values.h"

const char *const shape_names[] = {"plane", "box", "sphere", "cylinder", "cone", "capsule", "torus", NULL};

enum {
    PLANE = 1 << SHAPE_PLANE,
    BOX = 1 << SHAPE_BOX,
    TORUS = 1 << SHAPE_TORUS,
    TALL = 1 << SHAPE_CYLINDER | 1 << SHAPE_CONE | 1 << SHAPE_CAPSULE,
    ROUND = 1 << SHAPE_SPHERE | TALL | TORUS,
    MESH = 1 << OBJECT_MESH,
    GEOMETRY = PLANE | BOX | ROUND | MESH,
};

// clang-format off
#define PLACEMENT_KEYS(owner, prefix, can_move)                                                              \
    {KEY("scale", KEY_TRIPLE, owner, prefix scale), .keyable = (can_move), .initial = "1",                   \
     .help = "Applied first. A negative factor mirrors."},                                                   \
    {KEY("shear", KEY_VECTOR, owner, prefix shear), .keyable = (can_move), .initial = "[0, 0, 0]",           \
     .help = "Applied second: how far x moves for each unit of y, x for each of z, and y for each of z."},   \
    {KEY("rotate", KEY_VECTOR, owner, prefix rotate), .keyable = (can_move), .initial = "[0, 0, 0]",         \
     .help = "Degrees about X, then Y, then Z."},                                                            \
    {KEY("pivot", KEY_VECTOR, owner, prefix pivot), .keyable = (can_move), .initial = "[0, 0, 0]",           \
     .help = "The point that `scale`, `shear` and `rotate` leave in place."},                                \
    {KEY("translate", KEY_VECTOR, owner, prefix translate), .keyable = (can_move), .initial = "[0, 0, 0]",   \
     .help = "Applied last."},                                                                               \
    {KEY("quaternion", KEY_SPECIAL, owner, prefix quaternion), .form = &quaternion_form,                     \
     .help = "A rotation, in place of `rotate`."},                                                           \
    {KEY("matrix", KEY_SPECIAL, owner, prefix matrix), .form = &matrix_form,                                 \
     .help = "Parent from object, in place of the six keys above."}
// clang-format on

static bool check_matrix(placement *place, const node *given, tsr_error *error) {
    const node *matrix = node_find(given, "matrix");
    if (matrix && !matrix4_check_affine(&place->matrix, error)) {
        error_prefix(error, "'matrix' ");
        return FAIL_FROM(matrix, error);
    }
    place->translate = matrix ? matrix4_column(&place->matrix, 3) : place->translate; // for `on_floor`
    return keys_check_exclusive(given, "quaternion", OTHER_KEYS("rotate"), error) &&
           keys_check_exclusive(given, "matrix",
                                OTHER_KEYS("scale", "shear", "rotate", "quaternion", "pivot", "translate"),
                                error);
}

static bool check_placement(placement *place, const node *given, tsr_error *error) {
    if (!check_matrix(place, given, error)) {
        return false;
    }
    const vec3 size = vec3_abs(place->scale);
    return min_float(size.x, min_float(size.y, size.z)) >= (float)SCENE_MIN_POSITIVE ||
           keyframes_under(given, "scale") ||
           FAIL_AT(node_find(given, "scale"), error, "a 'scale' of 0 flattens the object to nothing");
}

static bool finish_instance(void *target, const node *given, tsr_error *error) {
    return check_placement(target, given, error);
}

static const key one_instance[] = {PLACEMENT_KEYS(placement, , false)};

const key_table instance_keys = {
    .name = "instance",
    .noun = "an instance",
    .help = "Where one copy of an object goes, after the object's own `scale`, `rotate` and `translate`.",
    KEYS(one_instance),
    .finish = finish_instance,
};

static bool read_counts(const key *declared, const node *value, void *field, tsr_error *error) {
    int *counts = field;
    counts[1] = counts[2] = 1;
    if (value->kind != NODE_LIST || value->count != 3) {
        return value_integer(declared, value, counts, error);
    }
    for (int axis = 0; axis < 3; axis++) {
        if (!value_integer(declared, &value->items[axis], &counts[axis], error)) {
            return false;
        }
    }
    return true;
}

static const key_form counts_form = {
    "a whole number from 1 up, or a list of three",
    "{\"type\": [\"integer\", \"array\"], \"minimum\": 1, \"minItems\": 3, \"maxItems\": 3, "
    "\"items\": {\"type\": \"integer\", \"minimum\": 1}}",
    read_counts};

static bool finish_repeat(void *target, const node *given, tsr_error *error) {
    (void)target;
    return (node_find(given, "count") && (node_find(given, "step") || node_find(given, "turn"))) ||
           FAIL_AT(given, error, "'repeat' needs a 'count', and a 'step' or a 'turn'");
}

static const key repeat[] = {
    {KEY("count", KEY_SPECIAL, repetition, count), .form = &counts_form, RANGE(1, SCENE_MAX_NUMBER),
     .otherwise = "required", .help = "The number of copies in a row, or along X, Y and Z in a grid."},
    {KEY("step", KEY_VECTOR, repetition, step), .initial = "[0, 0, 0]",
     .help = "From one copy of a row to the next, or a grid's spacing along each axis."},
    {KEY("turn", KEY_NUMBER, repetition, turn), .initial = "0",
     .help = "Degrees about the Y axis from one copy to the next, for rings and spirals."},
    {KEY("centered", KEY_BOOL, repetition, centered), .initial = "false",
     .help = "Puts the middle of the row or grid, not its first copy, where the object is."},
};

const key_table repeat_keys = {
    .name = "repeat",
    .noun = "'repeat'",
    .help = "Copies of an object in a row, a grid or a ring.",
    KEYS(repeat),
    .finish = finish_repeat,
};

// How many numbers a size has depends on the shape, which may come after it.
static bool keep_size(const key *declared, const node *value, void *field, tsr_error *error) {
    *(const node **)field = value;
    return value->kind != NODE_NULL || value_refuse(declared, value, error);
}

static const key_form size_form = {
    "a number above 0, or a list of two for a plane and three for a box",
    "{\"type\": [\"number\", \"array\"], \"exclusiveMinimum\": 0, \"minItems\": 2, \"maxItems\": 3, "
    "\"items\": {\"type\": \"number\", \"exclusiveMinimum\": 0}}",
    keep_size};

#define OWN_KEY(member, type) KEY(#member, type, object_description, member)
#define ACTING_KEY(member, type) KEY(#member, type, object_description, acting.member), .only = MESH
#define SHAPE_KEY(member, type) KEY(#member, type, object_description, shape.member)

static const key keys[] = {
    {KEY("shape", KEY_CHOICE, object_description, shape.kind), .choices = shape_names,
     .help = "A built-in shape, centred on the origin with +Y as its axis. A plane lies in XZ and faces +Y."},
    {OWN_KEY(mesh, KEY_TEXT), .help = "The path of a model."},
    {OWN_KEY(children, KEY_LIST), .table = &object_keys, .help = "Makes it a group, which moves as one."},
    {OWN_KEY(include, KEY_TEXT),
     .help = "The path of a scene file whose objects and lights become this group's."},
    {OWN_KEY(particles, KEY_SECTION), .table = &particles_keys, .help = "Makes it an emitter of billboards."},
    {OWN_KEY(gas, KEY_SECTION), .table = &gas_keys, .help = "Makes it a source of smoke or steam."},
    {OWN_KEY(liquid, KEY_SECTION), .table = &liquid_keys, .help = "Makes it a body of liquid."},
    {OWN_KEY(cloth, KEY_SECTION), .table = &cloth_keys, .help = "Makes it a sheet of cloth."},
    {OWN_KEY(hair, KEY_SECTION), .table = &hair_keys, .help = "Makes it strands of hair or grass."},
    {OWN_KEY(name, KEY_TEXT), .help = "Unique in its file. Stands for its index in `--set`."},
    {OWN_KEY(material, KEY_SECTION), .table = &material_keys, .otherwise = "its group's, or the model's own",
     .help = "A material's name, or its keys. It replaces the model's."},
    PLACEMENT_KEYS(object_description, place., true),
    {OWN_KEY(up, KEY_CHOICE), CHOICES("y", "z"), .initial = "y",
     .help = "The axis that is up in the model; `z` stands it upright before anything else. A 3MF stands "
             "upright without it."},
    {OWN_KEY(units, KEY_CHOICE), CHOICES("file", "meters"), .only = MESH, .initial = "file",
     .help = "`meters` converts a model whose file states its unit, before anything else."},
    {OWN_KEY(fit, KEY_NUMBER), RANGE_POSITIVE,
     .help = "Before `scale`, centres it on the origin and makes its longest side this long."},
    {OWN_KEY(on_floor, KEY_BOOL), .initial = "false",
     .help = "After `rotate` and before `translate`, moves its lowest point to y = 0."},
    {OWN_KEY(instances, KEY_LIST), .table = &instance_keys,
     .help = "Draws it once for each of these. Copies share memory and the object's id."},
    {OWN_KEY(repeat, KEY_SECTION), .table = &repeat_keys,
     .help = "Draws it, with its instances, many times."},
    {OWN_KEY(lights, KEY_LIST), .table = &light_keys, .help = "Lights that move and repeat with it."},
    {OWN_KEY(cast_shadows, KEY_BOOL), .initial = "true", .help = "Whether it blocks the lights."},
    {OWN_KEY(receive_shadows, KEY_BOOL), .initial = "true", .help = "Whether shadows fall on it."},
    {OWN_KEY(collider, KEY_CHOICE), CHOICES("none", "plane", "sphere", "capsule", "box"), .only = GEOMETRY,
     .initial = "none",
     .help = "A solid, fitted to its bounds, that simulations cannot enter. A plane is level with its top "
             "and has no edge."},
    {OWN_KEY(size, KEY_SPECIAL), .form = &size_form, .only = PLANE | BOX, .otherwise = "1",
     .help = "The lengths of its sides."},
    {SHAPE_KEY(radius, KEY_NUMBER), RANGE_POSITIVE, .only = ROUND, .initial = "0.5",
     .help = "For a torus, to the middle of the tube."},
    {SHAPE_KEY(height, KEY_NUMBER), RANGE_POSITIVE, .only = TALL, .initial = "1",
     .help = "Along Y. A capsule's includes its round ends."},
    {SHAPE_KEY(tube_radius, KEY_NUMBER), RANGE_POSITIVE, .only = TORUS,
     .otherwise = "a third of the `radius`", .help = "Half of the tube's thickness."},
    {SHAPE_KEY(segments, KEY_INTEGER), RANGE(SHAPE_MIN_SEGMENTS, SHAPE_MAX_SEGMENTS), .only = ROUND,
     .initial = DEFAULT_SEGMENTS, .help = "The number of faces around its axis."},
    {KEY("normals", KEY_CHOICE, object_description, model.normals), CHOICES("auto", "flat", "smooth"),
     .only = GEOMETRY, .initial = "auto",
     .help = "`auto` takes the file's normals, else its smoothing groups, else the `crease_angle`."},
    {OWN_KEY(simplify, KEY_SECTION), .table = &simplify_keys, .only = GEOMETRY,
     .help = "Makes it of fewer triangles."},
    {OWN_KEY(scalars, KEY_SECTION), .table = &scalars_keys, .only = MESH,
     .help = "Shows a property of its vertices or faces as a colour map."},
    {OWN_KEY(lod, KEY_NUMBER), RANGE(0, 1000), .only = GEOMETRY, .initial = "0",
     .help = "Draws a simpler mesh where that is off by at most this many pixels; 0 never does."},
    {KEY("crease_angle", KEY_NUMBER, object_description, model.crease_angle), RANGE(0, 180), .only = MESH,
     .initial = "60", .help = "Faces that meet at more degrees than this keep a hard edge."},
    {KEY("scene", KEY_INTEGER, object_description, model.scene), RANGE_FROM_ZERO, .only = MESH,
     .otherwise = "the file's default", .help = "Which of a glTF file's scenes, counting from 0."},
    {OWN_KEY(variant, KEY_TEXT), .only = MESH, .otherwise = "the file's own materials",
     .help = "Which of a glTF file's sets of materials, by name."},
    {ACTING_KEY(clip, KEY_SECTION), .table = &clip_keys, .otherwise = "the model's first",
     .help = "The animation to play."},
    {ACTING_KEY(clips, KEY_LIST), .table = &clip_keys, .help = "Several to blend, in place of `clip`."},
    {ACTING_KEY(root_motion, KEY_CHOICE), CHOICES("authored", "in_place", "accumulate"),
     .initial = "authored",
     .help = "Whether a clip's travel over the ground is kept, removed, or carried on from loop to loop."},
    {ACTING_KEY(root_joint, KEY_TEXT), .otherwise = "the highest that the clips move",
     .help = "The joint whose travel that is."},
    {ACTING_KEY(skinning, KEY_CHOICE), CHOICES("linear", "dual_quaternion"), .initial = "linear",
     .help = "How a skin blends its joints. Dual quaternions keep a twisted limb's volume."},
    {ACTING_KEY(joints, KEY_DICTIONARY), .table = &joint_keys,
     .help = "Poses and limits for joints, by name."},
    {ACTING_KEY(morphs, KEY_SPECIAL), .form = &morphs_form,
     .help = "Weights for morph targets, in place of the clips'."},
    {ACTING_KEY(ik, KEY_LIST), .table = &ik_keys,
     .help = "Chains of joints that reach for targets, in this order."},
    {ACTING_KEY(look_at, KEY_LIST), .table = &look_at_keys, .help = "Joints that then turn to face targets."},
    {OWN_KEY(ragdoll, KEY_SECTION), .table = &ragdoll_keys, .only = MESH,
     .help = "Lets a skinned model fall."},
};

static bool find_kind(object_description *object, const node *given, tsr_error *error) {
    const bool is_shape = node_find(given, "shape") != NULL;
    const int sources = is_shape + !!object->mesh + !!object->children + !!object->include +
                        !!object->particles + !!object->gas + !!object->liquid + !!object->cloth +
                        !!object->hair;
    if (sources != 1) {
        return FAIL_AT(given, error,
                       "an object %s of 'shape', 'mesh', 'children' and 'include', or of 'particles', 'gas', "
                       "'liquid', 'cloth' and 'hair'",
                       sources ? "can have only one" : "needs one");
    }
    object->kind = is_shape           ? (int)object->shape.kind
                   : object->mesh     ? OBJECT_MESH
                   : object->children ? OBJECT_GROUP
                   : object->include  ? OBJECT_INCLUDE
                                      : OBJECT_SIMULATION;
    return true;
}

static bool read_size(object_description *object, tsr_error *error) {
    const bool flat = object->kind == SHAPE_PLANE;
    const key size = {.name = "size", .type = flat ? KEY_PAIR : KEY_TRIPLE, RANGE_POSITIVE};
    float sides[3] = {1, 1, 1};
    if (object->size && !value_read(&size, object->size, sides, error)) {
        return false;
    }
    object->shape.size = flat ? (vec3){sides[0], 0, sides[1]} : (vec3){sides[0], sides[1], sides[2]};
    return true;
}

static bool finish_object(void *target, const node *given, tsr_error *error) {
    object_description *object = target;
    if (!node_find(given, "scene")) {
        object->model.scene = -1;
    }
    if (!node_find(given, "tube_radius")) {
        object->shape.tube_radius = object->shape.radius / 3;
    }
    if (object->shape.kind == SHAPE_CAPSULE && object->shape.height < 2 * object->shape.radius) {
        return FAIL_AT(given, error,
                       "a capsule's 'height' includes its ends, so it must be at least twice the 'radius'");
    }
    object->model.variant = object->variant ? hash_text(0, object->variant->text) : 0;
    object->shape.flat = object->model.normals == NORMALS_FLAT;
    return find_kind(object, given, error) && keys_check_variant(&object_keys, given, object->kind, error) &&
           read_size(object, error) && check_placement(&object->place, given, error);
}

const key_table object_keys = {
    .name = "object",
    .noun = "an object",
    .help = "One of a `shape`, a `mesh`, `children`, an `include` or a simulation, and where it goes. Its id "
            "is 1 + its place "
            "in depth-first order, groups included.",
    KEYS(keys),
    .variants = (const char *const[]){"a plane", "a box", "a sphere", "a cylinder", "a cone", "a capsule",
                                      "a torus", "a mesh", "a group", "an include", "a simulation", NULL},
    .finish = finish_object,
};
