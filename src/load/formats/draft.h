// A model while a reader builds it, and the readers themselves.
#ifndef LOAD_FORMATS_DRAFT_H
#define LOAD_FORMATS_DRAFT_H

#include "base/array.h"
#include "base/file.h"
#include "load/model.h"
#include "load/textures.h"

enum {
    MODEL_MAX_MATERIALS = 100 * 1000,
    MODEL_MAX_PARTS = 1000 * 1000,
    MODEL_MAX_WARNINGS = 200, // the rest are summed up in one more of each kind
};

// A file that the model was made from, or that it would have been had it been there.
typedef struct model_source {
    const char *path;
    uint64_t stamp;
} model_source;

// How an image of uncertain meaning is taken, once it has been seen.
typedef enum map_guess {
    GUESS_NOTHING,
    GUESS_NORMAL_OR_HEIGHT, // asked for as MAP_NORMAL
    GUESS_ALPHA_OR_GREY,    // asked for as the alpha channel
} map_guess;

typedef struct wanted_map {
    material *material;
    map_slot slot;
    material_map placement;
    texture_request request; // its format follows from the slot
    map_guess guess;
} wanted_map;

typedef struct model_warning {
    warning_kind kind;
    const char *message;
} model_warning;

typedef struct model_draft {
    tsr_context *context;
    const char *path;
    model_options options;
    tsr_error *error;
    arena *memory; // the finished model's
    arena scratch; // freed when the reader ends

    ARRAY(model_part) parts;
    ARRAY(light) lights;
    ARRAY(camera) cameras;
    const struct model_rig *rig;
    model_space space;
    bool has_scalars; // the options' `property` has been read
    polygons *faces;  // in the model's memory; may be NULL
    const char **variants;
    size_t variant_count;
    ARRAY(model_warning) warnings;
    ARRAY(model_source) sources;
    ARRAY(wanted_map) wanted_maps;
} model_draft;

// Makes several arrays, with one check for failure after the last.
typedef struct array_maker {
    arena *memory;
    tsr_error *error;
    bool failed;
} array_maker;

// NULL for a count of 0, which is how a raw_mesh marks what it lacks.
void *array_maker_make(array_maker *maker, size_t count, size_t size);
#define MAKE_ARRAY(maker, type, count) ((type *)array_maker_make(maker, count, sizeof(type)))

bool gltf_read(model_draft *draft);
bool obj_read(model_draft *draft);
bool off_read(model_draft *draft);
bool ply_read(model_draft *draft);
bool stl_read(model_draft *draft);
bool threemf_read(model_draft *draft);

// Any other format, by way of assimp and then GLB.
bool imported_read(model_draft *draft);
bool gltf_read_imported(model_draft *draft, file_contents glb);

// Frees all but what is in draft->memory.
void draft_free(model_draft *draft);

// Notes a warning, unless it has been noted already. The model's path is put in front.
bool draft_warn(model_draft *draft, warning_kind kind, const char *format, ...) PRINTF_LIKE(3);

bool draft_add_source(model_draft *draft, const char *path);

// Reads a source into the scratch arena.
bool draft_read_file(model_draft *draft, const char *path, file_contents *contents);

// The file that `referrer` means by `name`, forgiving backslashes, letter case and the folders of another
// machine; if there is none, where it should have been. NULL only when memory runs out.
const char *draft_find_file(model_draft *draft, const char *referrer, const char *name);

bool draft_want_map(model_draft *draft, wanted_map wanted);

// Loads the wanted maps together and gives them to their materials. One that fails is a warning.
bool draft_load_maps(model_draft *draft);

// For formats that leave it open: masks by a map of opacity that cuts shapes out, and blends by any other.
alpha_mode draft_alpha_mode(const material *surface);

// Likewise: shades a map of heights as shallow bumps on a model within these bounds.
void draft_make_bumps(material *surface, box bounds, float strength);

// Whether the positions lie too far out for floats. If so the model gets an origin among them, and they must
// be read again from there.
bool draft_choose_origin(model_draft *draft, const raw_mesh *raw);

// Refuses more vertices or primitives than a mesh may have.
bool draft_check_count(model_draft *draft, size_t count);

// Leaves an empty mesh out.
bool draft_add_part(model_draft *draft, const mesh *shape, const material *surface, affine model_from_mesh);

// How to condition a mesh that will be drawn with these materials, whose maps are loaded.
condition_options draft_conditioning(const model_draft *draft, const material *materials, size_t count);

// Conditions `raw`, which frees it, and adds a part for each of its materials.
bool draft_add_faces(model_draft *draft, raw_mesh *raw, const material *materials);

// Points or lines through `count` of raw's vertices: those listed, or with NULL the first.
mesh *draft_loose_mesh(const model_draft *draft, const raw_mesh *raw, mesh_topology topology,
                       const uint32_t *vertices, uint32_t count);

// The same, added as a part.
bool draft_add_loose(model_draft *draft, const raw_mesh *raw, mesh_topology topology,
                     const uint32_t *vertices, uint32_t count, const material *surface);

// Adds every vertex as a point. The model takes raw->memory over.
bool draft_add_cloud(model_draft *draft, raw_mesh *raw, const material *surface);

// For a file without materials: white under vertex colours, else the default.
material *draft_plain_material(model_draft *draft, bool has_vertex_colors);

// The same, but lighter and without gloss, as for the formats that assimp reads.
material *draft_matte_material(model_draft *draft, bool has_vertex_colors);

#endif
