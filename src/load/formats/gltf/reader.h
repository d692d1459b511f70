// The stages of reading a glTF file, and the tables that they fill. Everything here is in the draft's scratch
// memory, but for what the finished model points to.
#ifndef LOAD_FORMATS_GLTF_READER_H
#define LOAD_FORMATS_GLTF_READER_H

#include "load/formats/gltf/accessor.h"
#include "load/formats/gltf/document.h"

typedef struct gltf_node {
    size_t parent; // GLTF_NONE for a root
    size_t mesh;   // or GLTF_NONE
    bool in_scene;
    // KHR_node_visibility, which spares cameras.
    bool visible, toggles; // its own flag at rest, and whether an animation sets that
    bool hidden;           // at all times, here or from above

    // A node that is given as a matrix leaves these three at the identity.
    vec3 translation, scale;
    vec4 rotation; // a quaternion
    affine parent_from_node, model_from_node;

    // What it has added to the draft. Its parts run through its mesh's primitives, once for each instance,
    // and leave out those whose shape is NULL.
    size_t first_part, part_count;
    size_t light, camera; // or GLTF_NONE
} gltf_node;

typedef enum gltf_attribute {
    GLTF_POSITION,
    GLTF_NORMAL,
    GLTF_TANGENT,
    GLTF_COLOR,
    GLTF_UV, // one for each set
    GLTF_ATTRIBUTE_COUNT = GLTF_UV + MESH_UV_SETS
} gltf_attribute;

typedef struct gltf_attribute_kind {
    const char *key;
    unsigned shapes;
} gltf_attribute_kind;

static inline gltf_attribute_kind gltf_attribute_kind_of(gltf_attribute attribute) {
    static const gltf_attribute_kind KINDS[GLTF_ATTRIBUTE_COUNT] = {
        [GLTF_POSITION] = {"POSITION", GLTF_VEC3}, [GLTF_NORMAL] = {"NORMAL", GLTF_VEC3},
        [GLTF_TANGENT] = {"TANGENT", GLTF_VEC4},   [GLTF_COLOR] = {"COLOR_0", GLTF_VEC3 | GLTF_VEC4},
        [GLTF_UV] = {"TEXCOORD_0", GLTF_VEC2},     [GLTF_UV + 1] = {"TEXCOORD_1", GLTF_VEC2},
    };
    return KINDS[attribute];
}

typedef enum gltf_mode {
    GLTF_POINTS,
    GLTF_LINES,
    GLTF_LINE_LOOP,
    GLTF_LINE_STRIP,
    GLTF_TRIANGLES,
    GLTF_TRIANGLE_STRIP,
    GLTF_TRIANGLE_FAN,
} gltf_mode;

// Primitives that differ only in their materials share one.
typedef struct gltf_geometry {
    gltf_object source;             // the first of those primitives
    const struct draco_mesh *draco; // NULL unless it is compressed
    gltf_mode mode;
    gltf_accessor indices, attributes[GLTF_ATTRIBUTE_COUNT];
    condition_options options;

    // Results. Only the vertices from the least index to the greatest are read.
    uint32_t first_vertex, vertex_count;
    const mesh *shape;                    // NULL if there is nothing to draw
    const struct mesh_deformer *deformer; // NULL until a node needs it
} gltf_geometry;

// Its indices, or else its vertices.
static inline size_t gltf_element_count(const gltf_geometry *geometry) {
    return geometry->indices.count > 0 ? geometry->indices.count : geometry->attributes[GLTF_POSITION].count;
}

typedef struct gltf_primitive {
    const material *surface;
    gltf_geometry *geometry;
} gltf_primitive;

// Those outside the scene have no primitives.
typedef struct gltf_mesh {
    gltf_primitive *primitives;
    size_t primitive_count;
} gltf_mesh;

typedef struct gltf_image {
    const char *source; // its path, or with `data` its name; NULL until it is first used
    file_contents data;
} gltf_image;

typedef struct gltf_reader {
    model_draft *draft;
    gltf_document document;
    bool imported; // made by src/importer from another format
    gltf_node *nodes;
    size_t node_count;
    size_t *node_order; // every node, each after its parent
    gltf_mesh *meshes;
    material **materials, *default_material; // each is NULL until it is first used
    gltf_image *images;
    const struct draco_mesh **draco_meshes; // for each buffer view, if it is a stream that has been decoded
} gltf_reader;

// From 16 numbers, listed by columns.
static inline affine gltf_affine(const float *m) {
    return (affine){{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

// Fills the node table, and marks the nodes of the chosen scene.
bool gltf_read_nodes(gltf_reader *reader);

// Gives a model that its nodes put far out an origin of its own, and measures them from there.
bool gltf_recenter(gltf_reader *reader);

// Reads the meshes that the scene shows, and their materials.
bool gltf_read_meshes(gltf_reader *reader);

// The material of a primitive. Its maps arrive with draft_load_maps.
const material *gltf_read_material(gltf_reader *reader, const gltf_object *primitive);

// Once the meshes are placed: settles what other formats leave open about their maps.
void gltf_finish_imported_materials(const gltf_reader *reader);

// Sets each one's results.
bool gltf_build_geometries(const model_draft *draft, gltf_geometry *geometries, size_t count);

// These add what the scene's nodes carry to the draft.
bool gltf_place_meshes(gltf_reader *reader);
bool gltf_place_cameras_and_lights(gltf_reader *reader);

// Reads skins, morph targets and animations, once all else is in place.
bool gltf_read_rig(gltf_reader *file);

#endif
