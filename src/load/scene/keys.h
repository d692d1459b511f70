// Scene keys, each declared once. Reading, suggestions, the reference page and the JSON Schema all come from
// these tables.
#ifndef LOAD_SCENE_KEYS_H
#define LOAD_SCENE_KEYS_H

#include "load/scene/limits.h"
#include "load/scene/node.h"

#include <stddef.h>

// With the type of the field that each fills.
typedef enum key_type {
    KEY_BOOL,       // bool
    KEY_INTEGER,    // int; one of `choices`, if there are any
    KEY_NUMBER,     // float
    KEY_CHOICE,     // an enum: the index in `choices`
    KEY_PAIR,       // vec2, from two numbers or one for both
    KEY_TRIPLE,     // vec3, from three numbers or one for all
    KEY_VECTOR,     // vec3
    KEY_DIRECTION,  // vec3, normalised
    KEY_COLOR,      // vec3, linear
    KEY_TEXT,       // const node *, as are the next three
    KEY_SECTION,    // a map of the keys in `table`
    KEY_LIST,       // a list of such maps
    KEY_DICTIONARY, // a map from the user's names to such maps
    KEY_SPECIAL,    // whatever `form->read` fills
} key_type;

typedef struct key key;

// A kind of value that only one or two keys take.
typedef struct key_form {
    const char *description; // "a count, or a percentage"
    const char *schema;      // as JSON
    bool (*read)(const key *declared, const node *value, void *field, tsr_error *error);
} key_form;

// Includes both ends. All zero: any number up to SCENE_MAX_NUMBER in size.
typedef struct key_range {
    double low, high;
} key_range;

#define RANGE(low, high) .range = {low, high}
#define RANGE_POSITIVE RANGE(SCENE_MIN_POSITIVE, SCENE_MAX_NUMBER)
#define RANGE_FROM_ZERO RANGE(0, SCENE_MAX_NUMBER)

struct key {
    const char *name;
    key_type type;
    unsigned only; // bit n: it applies to the table's variant n; 0: to all
    bool keyable;  // it may have keyframes, which its reader must collect (keyframes.h)
    size_t offset;
    key_range range;
    const char *const *choices; // ends with NULL
    const struct key_table *table;
    const key_form *form;
    const char *initial;   // the default, as a scene would write it, without quotes; NULL: the field is left
    const char *otherwise; // for the reference, what happens without the key when there is no `initial`
    const char *help;
};

// Opens a key's initialiser.
#define KEY(key_name, key_type, owner, member)                                                               \
    .name = (key_name), .type = (key_type), .offset = offsetof(owner, member)
#define CHOICES(...)                                                                                         \
    .choices = (const char *const[]) {                                                                       \
        __VA_ARGS__, NULL                                                                                    \
    }

typedef struct key_table {
    const char *name; // its heading in the reference: "material"
    const char *noun; // in messages: "a material"
    const char *help;
    const key *keys;
    size_t count;
    bool shorthand;              // a lone scalar stands for the first key's value
    const char *const *variants; // what the bits of `only` stand for; ends with NULL
    // Runs last, when not NULL. node_find(given, NAME) tells whether a key was written, and where.
    bool (*finish)(void *target, const node *given, tsr_error *error);
} key_table;

#define KEYS(array) .keys = (array), .count = COUNT_OF(array)

extern const key_table scene_keys;
extern const key_table image_keys;
extern const key_table camera_keys;
extern const key_table ambient_keys;
extern const key_table environment_keys;
extern const key_table ground_keys;
extern const key_table ao_keys;
extern const key_table path_keys;
extern const key_table light_keys;
extern const key_table material_keys;
extern const key_table object_keys;
extern const key_table test_keys;

// Sets every default in `target`, then what the map `given` holds, which may be NULL.
bool keys_read(const key_table *table, const node *given, void *target, tsr_error *error);

// Refuses the keys of `given` that do not apply to this variant.
bool keys_check_variant(const key_table *table, const node *given, int variant, tsr_error *error);

// The scalar that stands for a table's first key: `given` itself, or what an override made into a map.
const node *keys_shorthand(const node *given);

#endif
