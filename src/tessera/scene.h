// Loading scenes and models.
#ifndef TESSERA_SCENE_H
#define TESSERA_SCENE_H

#include "image.h"

// Immutable once loaded.
typedef struct tsr_scene tsr_scene;

// Loads a scene file, or a model as a scene that holds just that model. Each override is "KEY=VALUE", as
// for --set; later ones win.
TSR_API tsr_scene *tsr_scene_load(tsr_context *context, const char *path, const char *const *overrides,
                                  size_t override_count, tsr_error *error);

typedef enum tsr_primitive {
    TSR_TRIANGLES,
    TSR_POLYGONS,
    TSR_LINES,  // two indices each
    TSR_POINTS, // every vertex, with no indices
} tsr_primitive;

// A mesh in the caller's arrays, which are copied. Set it to {0} first. Each array has an entry for every
// vertex, but for `indices` and `polygon_starts`; all but the positions may be NULL. The context's cache
// knows a mesh by its content, so loading it again costs little more than reading it once.
typedef struct tsr_mesh {
    const char *name; // a scene says `mesh: NAME`, in place of a path
    size_t vertex_count, triangle_count;
    const float *positions;         // x, y, z
    const float *normals;           // x, y, z; NULL: they are made as the object's `normals` key says
    const float *uvs;               // u, v, where (0, 0) is the image's top left
    const float *colors;            // linear red, green, blue, alpha
    const uint32_t *indices;        // three a triangle, counter-clockwise; NULL: the vertices in order
    const float *values;            // one number, which the object's key `scalars: values` shows as a colour
    const double *double_positions; // in place of `positions`; they keep their precision far from the origin
    tsr_primitive primitive;
    bool srgb_colors;               // `colors` are in sRGB, from 0 to 1
    size_t primitive_count;         // of polygons or lines, in place of `triangle_count`
    const uint32_t *polygon_starts; // where each begins in `indices`, from 0, and then where the last ends
    uint64_t reserved[3];
} tsr_mesh;

// A file in the caller's memory: a model, or a buffer, a texture or a scene that another names. It is needed
// only during the load. Set it to {0} first.
typedef struct tsr_file {
    const char *name; // the path that it stands for, which may also start beside the scene
    const void *bytes;
    size_t size;
    const tsr_image *image; // in place of an image file's bytes: its pixels
    uint64_t reserved[4];
} tsr_file;

// Begin with tsr_default_load_options() and edit.
typedef struct tsr_load_options {
    const char *text; // the scene, as YAML or JSON; NULL: it is read from the path
    const char *const *overrides;
    size_t override_count;
    const tsr_mesh *meshes;
    size_t mesh_count;
    const tsr_file *files; // these come before any on the disk
    size_t file_count;
    uint64_t reserved[14];
} tsr_load_options;

TSR_API tsr_load_options tsr_default_load_options(void);

// With a `text`, no file need be at `path`: it names the scene in messages, and relative paths start beside
// it. Without, `path` may also be the name of one of the meshes or files.
TSR_API tsr_scene *tsr_scene_load_with(tsr_context *context, const char *path,
                                       const tsr_load_options *options, tsr_error *error);

TSR_API void tsr_scene_free(tsr_scene *scene);

// What a scene holds. The scene owns the strings here and below.
typedef struct tsr_scene_summary {
    int width, height, samples;
    double fps;
    uint64_t triangles, lines, points; // counting every instance
    size_t objects, instances, lights, model_cameras;
    size_t meshes, materials, textures; // different ones
    double low[3], high[3];             // the bounds in world space; 0 for an empty scene
    double camera_position[3], camera_forward[3], camera_up[3];
    double camera_fov;    // 0 for an orthographic camera
    double camera_height; // 0 for a perspective one
    double seconds;       // until the last keyframe, or the end of the longest clip
    uint64_t reserved[15];
} tsr_scene_summary;

typedef struct tsr_object_summary {
    uint32_t id;        // as in the id layer
    uint32_t parent_id; // 0 at the top
    const char *name;   // may be NULL
    const char *source; // a model's path, a shape's name, "group" or "ground"
    size_t instances;   // its own, without its children's
    uint64_t triangles;
    uint64_t clips, nodes, morph_targets; // of its model
    uint64_t reserved[5];
} tsr_object_summary;

typedef struct tsr_clip_summary {
    const char *name;
    double seconds;
    uint64_t reserved[4];
} tsr_clip_summary;

// What a scene's `joints` can pose: a node of a model.
typedef struct tsr_node_summary {
    const char *name;
    const char *parent; // NULL at the top
    bool is_joint;      // of a skin
    uint64_t reserved[4];
} tsr_node_summary;

typedef struct tsr_light_summary {
    const char *name; // may be NULL
    const char *type; // "directional", "point" or "spot"
    double intensity;
    uint64_t reserved[8];
} tsr_light_summary;

TSR_API double tsr_scene_fps(const tsr_scene *scene);
TSR_API bool tsr_scene_is_path_traced(const tsr_scene *scene);
TSR_API double tsr_scene_turntable_seconds(const tsr_scene *scene); // for one turn; 0 without one
TSR_API bool tsr_scene_summarize(const tsr_scene *scene, tsr_scene_summary *summary, tsr_error *error);

// Indices count from 0, and one past the summary's count gives zeros and NULL. So does a camera without a
// name.
TSR_API tsr_object_summary tsr_scene_object(const tsr_scene *scene, size_t index);
TSR_API tsr_light_summary tsr_scene_light(const tsr_scene *scene, size_t index);
TSR_API const char *tsr_scene_model_camera_name(const tsr_scene *scene, size_t index);

// Of the model of the object with this index. What has no name in its file is named by its index there.
TSR_API tsr_clip_summary tsr_scene_clip(const tsr_scene *scene, size_t object, size_t index);
TSR_API tsr_node_summary tsr_scene_node(const tsr_scene *scene, size_t object, size_t index);
TSR_API const char *tsr_scene_morph_target_name(const tsr_scene *scene, size_t object, size_t index);

// Of one copy of an object's triangles, as they were loaded. Vertices in one place count as one.
typedef struct tsr_topology {
    uint64_t edges;
    uint64_t open_edges;         // with one face
    uint64_t non_manifold_edges; // with more than two
    uint64_t inconsistent_edges; // between two faces that are wound against each other
    bool inside_out;             // a surface with none of those faces inwards
    uint64_t reserved[8];
} tsr_topology;

TSR_API bool tsr_scene_topology(tsr_context *context, const tsr_scene *scene, size_t object,
                                tsr_topology *topology, tsr_error *error);

#endif
