// Calibrated cameras, sets of views, and the files that hold them.
#ifndef TESSERA_CAMERA_H
#define TESSERA_CAMERA_H

#include "scene.h"

// A pinhole camera, or a parallel one. Take one from the functions here and edit, or set it to {0} first.
typedef struct tsr_camera {
    double pose[4][4]; // world from camera, by rows; it looks down -Z with +Y up, as in OpenGL
    int width, height; // of the picture that the intrinsics are for; they are scaled to any other
    // In pixels, as OpenCV has them: the centre of the top left pixel is (0, 0). In an orthographic camera,
    // fx and fy are pixels a scene unit.
    double fx, fy, cx, cy;
    double near, far; // the clip planes' depths; 0: automatic
    bool orthographic;
    uint64_t reserved[8];
} tsr_camera;

// At the origin, with a vertical field of view in degrees.
TSR_API tsr_camera tsr_perspective_camera(int width, int height, double fov);

// Sets the pose alone.
TSR_API bool tsr_camera_look_at(tsr_camera *camera, const double position[3], const double target[3],
                                const double up[3], tsr_error *error);

// The scene's own camera at a time in seconds, with the clip planes that a render would use.
TSR_API bool tsr_scene_camera(tsr_context *context, const tsr_scene *scene, double time, tsr_camera *camera,
                              tsr_error *error);

// By rows: camera from world, and OpenGL's clip space from camera. A perspective camera with no far plane
// has it at infinity.
TSR_API void tsr_camera_view_matrix(const tsr_camera *camera, double matrix[4][4]);
TSR_API void tsr_camera_projection_matrix(const tsr_camera *camera, double matrix[4][4]);

// Sets all but the pose from an OpenGL projection matrix, whose 16 numbers are by rows.
TSR_API bool tsr_camera_set_projection(tsr_camera *camera, const double *matrix, int width, int height,
                                       tsr_error *error);

// Views

enum { TSR_MAX_VIEWS = 100 * 1000 };

typedef struct tsr_view {
    const char *name; // usable in a file's name, and unique in its list
    tsr_camera camera;
} tsr_view;

typedef struct tsr_bounds {
    double low[3], high[3];
} tsr_bounds;

typedef struct tsr_views tsr_views;

// `list` is as for --views, such as "front,top,orbit:8". The views have the lens and the size of the scene's
// camera. They are fitted to `bounds`, or to the scene if that is NULL. With a NULL scene, only their names
// have meaning.
TSR_API tsr_views *tsr_views_create(tsr_context *context, const tsr_scene *scene, const char *list,
                                    const tsr_bounds *bounds, tsr_error *error);

TSR_API void tsr_views_free(tsr_views *views);
TSR_API size_t tsr_views_count(const tsr_views *views);

// NULL past the end.
TSR_API const tsr_view *tsr_views_at(const tsr_views *views, size_t index);

// Exporting

// A picture and the camera that took it. Set it to {0} first.
typedef struct tsr_shot {
    tsr_camera camera;
    const char *image_path;
    const char *depth_path; // may be NULL
    double depth_unit;      // of a depth file that holds whole numbers, in scene units; otherwise 0
    uint64_t reserved[8];
} tsr_shot;

// A path that ends in ".json" gets Nerfstudio's transforms.json. Any other is a folder for COLMAP's text
// model. The pictures are named from the folder that holds the file or, for COLMAP, the pictures.
TSR_API bool tsr_shots_write(const tsr_shot *shots, size_t count, const char *path, tsr_error *error);

#endif
