#include "load/scene/simulation_keys.h"

#include "load/scene/values.h"
#include "scene/simulation.h"

// Far beyond any use, and small enough that no force or speed leaves the range of a float.
#define RANGE_SIGNED RANGE(-1e6, 1e6)
#define RANGE_AMOUNT RANGE(0, 1e6)
#define RANGE_SIZE RANGE(1e-6, 1e6)

#define TEXTS_SCHEMA "{\"type\": [\"string\", \"array\"], \"items\": {\"type\": \"string\"}}"

static const key physics_section[] = {
    {KEY("gravity", KEY_VECTOR, physics_settings, gravity), RANGE_SIGNED, .initial = "[0, -9.81, 0]",
     .help = "In units a second squared. The default suits a scene in metres."},
    {KEY("wind", KEY_VECTOR, physics_settings, wind), RANGE_SIGNED, .initial = "[0, 0, 0]",
     .help = "The air's velocity. It acts through each simulation's `drag`."},
    {KEY("turbulence", KEY_NUMBER, physics_settings, turbulence), RANGE_AMOUNT, .initial = "0",
     .help = "The typical speed of eddies in the air."},
    {KEY("eddy_size", KEY_NUMBER, physics_settings, eddy_size), RANGE_SIZE, .initial = "1",
     .help = "The width of the larger eddies."},
    {KEY("steps_per_second", KEY_INTEGER, physics_settings, steps_per_second),
     RANGE(1, SIMULATION_MAX_STEPS_PER_SECOND), .otherwise = "what each simulation needs",
     .help = "More are more exact. Too few to be stable is an error."},
};

const key_table physics_keys = {.name = "physics",
                                .noun = "'physics'",
                                .help = "What all simulations share. See [Simulation](simulation.md).",
                                KEYS(physics_section)};

// Reads `value`, or each of its items, as a key of the given type.
static bool read_curve(const key *declared, key_type type, const node *value, bool is_list, life_curve *curve,
                       tsr_error *error) {
    const key one = {.name = declared->name, .type = type, .range = declared->range};
    if (is_list && (value->count == 0 || value->count > LIFE_CURVE_MAX_VALUES)) {
        return value_refuse(declared, value, error);
    }
    *curve = (life_curve){.count = is_list ? (int)value->count : 1};
    for (int i = 0; i < curve->count; i++) {
        if (!value_read(&one, is_list ? &value->items[i] : value, &curve->values[i], error)) {
            return false;
        }
    }
    return true;
}

static bool read_numbers(const key *declared, const node *value, void *field, tsr_error *error) {
    return read_curve(declared, KEY_NUMBER, value, value->kind == NODE_LIST, field, error);
}

static bool read_colors(const key *declared, const node *value, void *field, tsr_error *error) {
    const bool is_list = value->kind == NODE_LIST && value->count > 0 &&
                         (value->items[0].kind == NODE_LIST || value->items[0].text[0] == '#');
    return read_curve(declared, KEY_COLOR, value, is_list, field, error);
}

static const key_form numbers_form = {
    "a number, or a list of up to 16",
    "{\"type\": [\"number\", \"array\"], \"minimum\": 0, \"minItems\": 1, \"maxItems\": 16, "
    "\"items\": {\"type\": \"number\", \"minimum\": 0}}",
    read_numbers};

static const key_form colors_form = {"a colour, or a list of up to 16",
                                     "{\"type\": [\"string\", \"array\"], \"minItems\": 1, \"maxItems\": 16}",
                                     read_colors};

static bool check_text(const key *declared, const node *value, void *field, tsr_error *error) {
    (void)field;
    return value->text[0] || value_refuse(declared, value, error);
}

static const key_form path_form = {"a path", "{\"type\": \"string\"}", check_text};

#define PARTICLE_KEY(member, type) KEY(#member, type, simulation, particles.member)
#define LIQUID_KEY(member, type) KEY(#member, type, simulation, liquid.member)
#define CLOTH_KEY(member, type) KEY(#member, type, simulation, cloth.member)
#define HAIR_KEY(member, type) KEY(#member, type, simulation, hair.member)
#define RAGDOLL_KEY(member, type) KEY(#member, type, simulation, ragdoll.member)

// clang-format off
#define FRICTION_KEY(usual)                                                                                  \
    {KEY("friction", KEY_NUMBER, simulation, friction), RANGE(0, 10), .initial = (usual),                    \
     .help = "The coefficient of friction against colliders."}

#define COMMON_KEYS(usual_friction)                                                                          \
    FRICTION_KEY(usual_friction),                                                                            \
    {KEY("seed", KEY_INTEGER, simulation, seed), RANGE(0, INT32_MAX), .initial = "0",                        \
     .help = "Chooses its random numbers. Copies of the object differ anyway."}

#define EMITTER_KEYS(usual_speed, usual_life, usual_drag, usual_size, usual_opacity)                         \
    {PARTICLE_KEY(rate, KEY_NUMBER), RANGE(0, 1e8), .otherwise = "100, or 0 with a `count`",                 \
     .help = "Particles born each second."},                                                                 \
    {PARTICLE_KEY(count, KEY_INTEGER), RANGE(0, SIMULATION_MAX_POINTS), .initial = "0",                      \
     .help = "Particles born together at the `start`."},                                                     \
    {PARTICLE_KEY(start, KEY_NUMBER), RANGE(0, SIMULATION_MAX_SECONDS), .initial = "0",                      \
     .help = "The time at which births begin."},                                                             \
    {PARTICLE_KEY(duration, KEY_NUMBER), RANGE_AMOUNT, .otherwise = "for ever",                              \
     .help = "The seconds for which they go on."},                                                           \
    {PARTICLE_KEY(region, KEY_TRIPLE), RANGE_AMOUNT, .initial = "0",                                         \
     .help = "The sides of a box in which they are born."},                                                  \
    {PARTICLE_KEY(radius, KEY_NUMBER), RANGE_AMOUNT, .initial = "0",                                         \
     .help = "Of a ball in which they are born; with a `region`, it rounds the box."},                       \
    {PARTICLE_KEY(direction, KEY_DIRECTION), .initial = "[0, 1, 0]", .help = "In which they leave."},        \
    {PARTICLE_KEY(spread, KEY_NUMBER), RANGE(0, 180), .initial = "15",                                       \
     .help = "The most degrees by which they stray from it."},                                               \
    {PARTICLE_KEY(speed, KEY_NUMBER), RANGE_AMOUNT, .initial = (usual_speed), .help = "At birth."},          \
    {PARTICLE_KEY(life, KEY_NUMBER), RANGE_SIZE, .initial = (usual_life), .help = "In seconds."},            \
    {PARTICLE_KEY(variation, KEY_NUMBER), RANGE(0, 1), .initial = "0.3",                                     \
     .help = "The share by which each one's `speed`, `life` and `size` may be less."},                       \
    {PARTICLE_KEY(drag, KEY_NUMBER), RANGE(0, 100), .initial = (usual_drag),                                 \
     .help = "The rate, per second, at which they take on the air's velocity."},                             \
    {PARTICLE_KEY(size, KEY_SPECIAL), .form = &numbers_form, RANGE_AMOUNT, .initial = (usual_size),          \
     .help = "A billboard's width in world units. A list runs evenly from birth to death."},                 \
    {PARTICLE_KEY(color, KEY_SPECIAL), .form = &colors_form, RANGE_AMOUNT, .initial = "[1, 1, 1]",           \
     .help = "Likewise. Lights do not affect it."},                                                          \
    {PARTICLE_KEY(opacity, KEY_SPECIAL), .form = &numbers_form, RANGE(0, 1), .initial = (usual_opacity),     \
     .help = "Likewise."},                                                                                   \
    {.name = "image", .type = KEY_SPECIAL, .form = &path_form, .otherwise = "a soft disc",                   \
     .help = "Multiplies the `color`, and its alpha the `opacity`."},                                        \
    {PARTICLE_KEY(spin, KEY_NUMBER), RANGE_AMOUNT, .initial = "0",                                           \
     .help = "Gives each billboard a random angle, and turns it by up to this many degrees a second."}
// clang-format on

static bool finish_emitter(void *target, const node *given, tsr_error *error) {
    particle_settings *emitter = &((simulation *)target)->particles;
    if (!node_find(given, "rate")) {
        emitter->rate = node_find(given, "count") ? 0 : 100;
    }
    if (!node_find(given, "duration")) {
        emitter->duration = 2 * SIMULATION_MAX_SECONDS;
    }
    return emitter->count > 0 || emitter->rate * emitter->duration >= 1 ||
           FAIL_AT(given, error, "no particle would ever be born; raise the 'rate', 'count' or 'duration'");
}

static const key particles[] = {
    EMITTER_KEYS("4", "1.5", "0", "0.05", "[1, 1, 0]"),
    {PARTICLE_KEY(weight, KEY_NUMBER), RANGE(-1000, 1000), .initial = "1", .help = "Multiplies gravity."},
    {PARTICLE_KEY(bounce, KEY_NUMBER), RANGE(0, 1), .initial = "0.3",
     .help = "The share of its speed into a collider with which one leaves it."},
    COMMON_KEYS("0.2"),
};

const key_table particles_keys = {.name = "particles",
                                  .noun = "'particles'",
                                  .help = "An emitter of billboards that fly under gravity and drag.",
                                  KEYS(particles),
                                  .finish = finish_emitter};

static const key gas[] = {
    EMITTER_KEYS("0.5", "3", "1.5", "[0.15, 0.5]", "[0.3, 0.15, 0]"),
    {PARTICLE_KEY(expansion, KEY_NUMBER), RANGE_AMOUNT, .initial = "0.3",
     .help = "About the speed at which its pressure spreads it."},
    {PARTICLE_KEY(reach, KEY_NUMBER), RANGE_SIZE, .initial = "0.2",
     .help = "The distance within which particles push each other, in world units."},
    {PARTICLE_KEY(buoyancy, KEY_NUMBER), RANGE(-1000, 1000), .initial = "0.15",
     .help = "Its lift when new, as a share of gravity. A negative one sinks."},
    {PARTICLE_KEY(cooling, KEY_NUMBER), RANGE(0, 1000), .initial = "0.3",
     .help = "The lift is divided by 1 + this times a particle's age."},
    COMMON_KEYS("0"),
};

const key_table gas_keys = {.name = "gas",
                            .noun = "'gas'",
                            .help = "An emitter of billboards that push each other apart and rise.",
                            KEYS(gas),
                            .finish = finish_emitter};

static bool finish_liquid(void *target, const node *given, tsr_error *error) {
    const liquid_settings *liquid = &((simulation *)target)->liquid;
    const vec3 far = vec3_add_scaled(vec3_abs(liquid->position), liquid->size, 0.5F);
    const float slack = 0.50001F; // the sums are rounded
    return liquid->tank.x == 0 ||
           (far.x <= slack * liquid->tank.x && far.z <= slack * liquid->tank.y && liquid->position.y >= 0) ||
           FAIL_AT(node_find(given, "tank"), error,
                   "the liquid starts outside its 'tank'; change its 'size' or its 'position'");
}

static const key liquid[] = {
    {LIQUID_KEY(size, KEY_TRIPLE), RANGE_SIZE, .initial = "0.5",
     .help = "The sides of the block that it starts as."},
    {LIQUID_KEY(position, KEY_VECTOR), RANGE_SIGNED, .initial = "[0, 0, 0]",
     .help = "The middle of that block's base."},
    {LIQUID_KEY(velocity, KEY_VECTOR), RANGE_SIGNED, .initial = "[0, 0, 0]", .help = "At the start."},
    {LIQUID_KEY(tank, KEY_PAIR), RANGE_SIZE, .otherwise = "none",
     .help = "The width and depth between invisible walls, on a floor at y = 0. They move with the object."},
    {LIQUID_KEY(spacing, KEY_NUMBER), RANGE_SIZE, .initial = "0.03",
     .help = "Between particles, in world units. Half of it costs 16 times as much."},
    {LIQUID_KEY(viscosity, KEY_NUMBER), RANGE(0, 1), .initial = "0.05", .help = "From water to syrup."},
    COMMON_KEYS("0"),
};

const key_table liquid_keys = {.name = "liquid",
                               .noun = "'liquid'",
                               .help = "Particles that keep their volume, drawn as one surface.",
                               KEYS(liquid),
                               .finish = finish_liquid};

static bool read_pins(const key *declared, const node *value, void *field, tsr_error *error) {
    unsigned *pins = field;
    *pins = 0;
    for (size_t i = 0; i < (value->kind == NODE_LIST ? value->count : 1); i++) {
        int pin = 0;
        if (!value_choice(declared, value->kind == NODE_LIST ? &value->items[i] : value, &pin, error)) {
            return false;
        }
        *pins |= 1U << pin;
    }
    return true;
}

static const key_form pins_form = {"top, bottom, left, right, a corner such as top_left, or a list of them",
                                   TEXTS_SCHEMA, read_pins};

static const key cloth[] = {
    {CLOTH_KEY(size, KEY_PAIR), RANGE_SIZE, .initial = "1", .help = "Its width and height."},
    {CLOTH_KEY(pins, KEY_SPECIAL), .form = &pins_form,
     CHOICES("top_left", "top_right", "bottom_left", "bottom_right", "top", "bottom", "left", "right"),
     .initial = "top", .help = "The sides and corners that stay with the object; `[]` lets it fall."},
    {CLOTH_KEY(segments, KEY_INTEGER), RANGE(1, 512), .initial = "32", .help = "Along its longer side."},
    {CLOTH_KEY(stiffness, KEY_NUMBER), RANGE(0, 1), .initial = "0.03",
     .help = "The share of its longer side that can stick out level and sag little."},
    {CLOTH_KEY(drag, KEY_NUMBER), RANGE(0, 100), .initial = "2", .help = "How strongly the air carries it."},
    {CLOTH_KEY(thickness, KEY_NUMBER), RANGE_AMOUNT, .initial = "0.01",
     .help = "The gap that it keeps from colliders, in world units."},
    COMMON_KEYS("0.5"),
};

const key_table cloth_keys = {.name = "cloth",
                              .noun = "'cloth'",
                              .help =
                                  "A sheet that starts centred in XY, facing +Z, with a whole image on it.",
                              KEYS(cloth)};

static bool finish_hair(void *target, const node *given, tsr_error *error) {
    (void)target;
    return !node_find(given, "patch") || (!node_find(given, "radius") && !node_find(given, "cover")) ||
           FAIL_AT(node_find(given, "patch"), error,
                   "hair grows on a 'patch', or on a ball with a 'radius' and "
                   "'cover', but not on both");
}

static const key hair[] = {
    {HAIR_KEY(count, KEY_INTEGER), RANGE(1, 1e6), .initial = "1000", .help = "Of strands."},
    {HAIR_KEY(length, KEY_NUMBER), RANGE_SIZE, .initial = "0.4", .help = "Of the longest."},
    {HAIR_KEY(radius, KEY_NUMBER), RANGE_AMOUNT, .initial = "0.5", .help = "Of the ball that they grow on."},
    {HAIR_KEY(cover, KEY_NUMBER), RANGE(0, 180), .initial = "90",
     .help = "The degrees from the ball's top down to which they grow."},
    {HAIR_KEY(patch, KEY_PAIR), RANGE_SIZE, .otherwise = "they grow on the ball",
     .help = "The sides of a rectangle in XZ to grow on instead."},
    {HAIR_KEY(variation, KEY_NUMBER), RANGE(0, 0.9), .initial = "0.3",
     .help = "How much they differ in length, lean and shade."},
    {HAIR_KEY(segments, KEY_INTEGER), RANGE(1, 256), .initial = "8", .help = "In each strand."},
    {HAIR_KEY(stiffness, KEY_NUMBER), RANGE(0, 1), .initial = "0.25",
     .help = "The share of a strand that can stick out level and sag little."},
    {HAIR_KEY(drag, KEY_NUMBER), RANGE(0, 100), .initial = "2", .help = "How strongly the air carries them."},
    {HAIR_KEY(thickness, KEY_NUMBER), RANGE_SIZE, .initial = "0.008", .help = "At the root, in world units."},
    COMMON_KEYS("0.2"),
};

const key_table hair_keys = {.name = "hair",
                             .noun = "'hair'",
                             .help =
                                 "Strands whose roots stay with the object. A map's v runs from root to tip.",
                             KEYS(hair),
                             .finish = finish_hair};

static bool check_names(const key *declared, const node *value, void *field, tsr_error *error) {
    bool done = true;
    for (size_t i = 0; done && i < (value->kind == NODE_LIST ? value->count : 1); i++) {
        done = check_text(declared, value->kind == NODE_LIST ? &value->items[i] : value, field, error);
    }
    return done;
}

static const key_form names_form = {"a joint's name, or a list of them", TEXTS_SCHEMA, check_names};

static const key ragdoll[] = {
    {RAGDOLL_KEY(weight, KEY_NUMBER), RANGE(0, 1), .initial = "1", .keyable = true,
     .help = "Blends from the clips' pose, at 0, to the doll's."},
    {RAGDOLL_KEY(start, KEY_NUMBER), RANGE(0, SIMULATION_MAX_SECONDS),
     .otherwise = "when the `weight` first leaves 0",
     .help = "The time at which it is let go, with the pose and the motion that the clips give it then."},
    {RAGDOLL_KEY(velocity, KEY_VECTOR), RANGE_SIGNED, .initial = "[0, 0, 0]",
     .help = "A shove at the `start`, in world space."},
    {.name = "pins",
     .type = KEY_SPECIAL,
     .form = &names_form,
     .help = "Joints that keep to the clips, so that the rest hangs from them."},
    {RAGDOLL_KEY(limit, KEY_NUMBER), RANGE(0, 100), .initial = "40",
     .help = "The degrees about each axis that a joint may turn from rest, unless it has a `min` or `max` in "
             "`joints`."},
    {RAGDOLL_KEY(damping, KEY_NUMBER), RANGE(0, 1e4), .initial = "20",
     .help = "The rate, per second, at which joints slow down."},
    FRICTION_KEY("0.7"),
};

const key_table ragdoll_keys = {
    .name = "ragdoll",
    .noun = "'ragdoll'",
    .help = "Rigid limbs, fitted to a model's skin, that hang together at its joints.",
    KEYS(ragdoll)};
