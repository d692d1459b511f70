// Checked access to the fields of glTF's JSON.
//
// The first bad field sets the draft's error and marks the document as failed; that and every later look-up
// give their fallback. So a reader takes all of an object's fields, and then asks gltf_ok once.
#ifndef LOAD_FORMATS_GLTF_FIELDS_H
#define LOAD_FORMATS_GLTF_FIELDS_H

#include "load/formats/draft.h"

#include <jansson.h>

#define GLTF_NONE SIZE_MAX

typedef struct gltf_document gltf_document;

// A JSON object, and its place for messages: "meshes[2].primitives[0]".
typedef struct gltf_object {
    gltf_document *document;
    json_t *json; // NULL for one that the file lacks, which has no fields
    char place[112];
} gltf_object;

struct gltf_document {
    model_draft *draft;
    gltf_object root;
    bool failed;
    file_contents *buffers;       // `bytes` is NULL where the file gives no data
    file_contents *decoded_views; // `bytes` is NULL for a view that is not compressed
    size_t buffer_bytes;          // in all of them
};

// The message begins "PATH: PLACE: ".
void gltf_error(const gltf_object *object, const char *format, ...) PRINTF_LIKE(2);
#define GLTF_FAIL(...) (gltf_error(__VA_ARGS__), false)

static inline bool gltf_ok(const gltf_object *object) {
    return !object->document->failed;
}

static inline bool gltf_has(const gltf_object *object, const char *key) {
    return json_object_get(object->json, key) != NULL;
}

// Fails unless the field is there.
bool gltf_require(const gltf_object *object, const char *key);

gltf_object gltf_member(const gltf_object *object, const char *key);
gltf_object gltf_extension(const gltf_object *object, const char *name);

// Of the list under `key`, which is empty if it is missing.
size_t gltf_count(const gltf_object *object, const char *key);
gltf_object gltf_item(const gltf_object *object, const char *key, size_t index);

// A place in the top-level list `collection`, or GLTF_NONE if the field is missing.
size_t gltf_index(const gltf_object *object, const char *key, const char *collection);

// The same for an entry of the list under `key`.
size_t gltf_index_at(const gltf_object *object, const char *key, size_t entry, const char *collection);

// The entry of `collection` that the field points to.
gltf_object gltf_follow(const gltf_object *object, const char *key, const char *collection);

// A whole number from 0 to 2^48, so that sums, and products with a stride, cannot overflow.
size_t gltf_size(const gltf_object *object, const char *key, size_t fallback);

float gltf_number(const gltf_object *object, const char *key, float fallback);

// A list of exactly `count` numbers. If it is missing, `values` stays as it is.
void gltf_numbers(const gltf_object *object, const char *key, float *values, size_t count);
vec3 gltf_vec3(const gltf_object *object, const char *key, vec3 fallback);

bool gltf_flag(const gltf_object *object, const char *key);

// NULL if it is missing. It lasts until the document is closed.
const char *gltf_text(const gltf_object *object, const char *key);

// The place of the field's text among `choices`, which end in NULL; 0 if it is missing.
int gltf_choice(const gltf_object *object, const char *key, const char *const *choices);
#define GLTF_CHOICE(object, key, ...) gltf_choice(object, key, (const char *const[]){__VA_ARGS__, NULL})

// The object's "name", in the finished model's memory; NULL if it has none.
const char *gltf_keep_name(const gltf_object *object);

#endif
