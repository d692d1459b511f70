// Paths in flight, one to a lane.
#ifndef RENDER_PATH_PATHS_SIMD_H
#define RENDER_PATH_PATHS_SIMD_H

#include "render/path/wavefront.h"
#include "shade/direct.simd.h"
#include "shade/medium.h"
#include "shade/sampling/light_tree.simd.h"
#include "shade/sampling/sobol.simd.h"

#define CAMERA_PDF (-1.0F)

typedef union wide_path {
    wide_int words[PATH_WORDS];
    struct {
        wide_vec3 origin, direction;
        wide_int depth;        // how often it has scattered; going straight through a pane does not count
        sobol_sampler sampler; // its pixel's
        wide_float pdf;        // of its direction: 0 after a smooth lobe, or CAMERA_PDF
        wide_vec3 throughput;
        wide_int slot;         // among the batch's results
        wide_int is_scattered; // 1 once a lobe that is not smooth has turned it
        wide_vec3 normal;      // as the light tree saw it where it last scattered

        // Only in a world that has glass.
        wide_float travelled;   // from there to `origin`
        wide_float eta_squared; // its throughput will rise by this when it is back in the air
        wide_int channel;       // for shade/medium.h, as are the next two
        wide_int medium_depth;
        wide_int media[MAX_NESTED_MEDIA];
    };
} wide_path;

enum { RAY_WORDS = 9, OPAQUE_PATH_WORDS = 18 };

_Static_assert(sizeof(wide_path) == PATH_WORDS * sizeof(wide_int), "a pool has a plane for each member");

// What each of a vertex's random numbers is for.
enum { USE_ALPHA, USE_BSDF, USE_LOBE_AND_ROULETTE, USE_LIGHT_CHOICE, USE_SHADOW_ALPHA, USE_LIGHTS };

// Those of a pixel's own sampler, which no depth reaches.
enum { USE_FILM = 2 * PATH_MAX_BOUNCES, USE_LENS, USE_WAVELENGTH };

typedef struct path_work {
    const path_scene *scene;
    path_batch *batch;
} path_work;

WIDE_INLINE bool scene_has_glass(const path_scene *scene) {
    return scene->has_solids || scene->has_panes;
}

// Each pane that a path passes gets other numbers, by how far it has come.
WIDE_INLINE sobol_sampler vertex_sampler(const wide_path *path) {
    return sobol_fork(&path->sampler, (wide_uint)path->depth + (wide_uint)path->travelled);
}

// Light that has scattered `scatterings` times on its way to the camera, before the throughput.
WIDE_INLINE void add_light(const path_work *work, const wide_path *path, wide_mask lanes, wide_vec3 radiance,
                           wide_int scatterings) {
    const wide_vec3 seen = finite_radiance(wide3_multiply(radiance, path->throughput));
    FOR_EACH_BIT (lane, wide_bits(lanes & wide_is_positive(wide3_largest(seen)))) {
        vec3 *sum = &work->batch->results[path->slot[lane]].light[scatterings[lane] > 1];
        *sum = vec3_add(*sum, wide3_lane(seen, (int)lane));
    }
}

#endif
