// The geometry at points on one drawable, a point in each lane.
#ifndef SHADE_SURFACE_SIMD_H
#define SHADE_SURFACE_SIMD_H

#include "base/wide_groups.h"
#include "raster/draw.h"
#include "raster/samples.h"
#include "shade/drawable.h"

// A value, and how it changes from one pixel to the next.
typedef struct varying2 {
    wide_vec2 at, dx, dy;
} varying2;

// The samples of their pixels that points stand for.
typedef struct pixel_samples {
    const sample_pattern *pattern;
    wide_int coverage;    // a bit for each
    wide_vec2 off_center; // the points' places, in pixels from their pixels' centres
} pixel_samples;

typedef struct surface {
    const drawable *object;
    const struct surface *on_own_mesh; // see surface_on_own_mesh; usually this surface itself
    const pixel_samples *samples;      // NULL unless the camera sees the points
    lane_groups groups;                // by triangle
    wide_int triangle, vertex[3];
    wide_vec3 first, edges[2]; // in object space: the first corner, and the way to the other two
    wide_vec3 in_object;       // the point itself

    varying2 weights; // barycentric, of the second and third corners
    wide_mask back;   // the triangle is seen from behind
    wide_vec3 wo;
    wide_float depth;      // along the view's axis
    wide_float pixel_size; // at that depth
    wide_int seed;         // differs from pixel to pixel

    // In world space, from surface_complete. The unit normals are on the side that is seen.
    wide_vec3 position;
    wide_vec3 face_normal, normal;
    wide_mask flipped;        // `normal` is opposite to the mesh's own
    wide_float normal_length; // as interpolated, before normalising; only where the mesh has tangents
} surface;

// The unit directions in which a perspective view sees these places, given in pixels from its centre.
WIDE_INLINE wide_vec3 view_rays(const view *eye, wide_vec2 pixel) {
    const wide_vec3 ahead = wide3_splat(vec3_scale(eye->forward, eye->scale));
    return wide3_normalize(wide3_add_scaled(
        wide3_add_scaled(ahead, wide3_splat(vec3_scale(eye->right, 1 / eye->stretch)), pixel.x),
        wide3_splat(eye->down), pixel.y));
}

// In world space, for a change of the weights.
WIDE_INLINE wide_vec3 surface_step(const surface *point, wide_vec2 change) {
    return wide3_transform_direction(
        &point->object->world_from_object,
        wide3_add_scaled(wide3_scale(point->edges[0], change.x), point->edges[1], change.y));
}

// The points of the given triangles that show at these places, in pixels from the view's top left corner.
void KERNEL(surface_at_pixels)(surface *point, const drawable *object, const raster_draw *draw,
                               const view *eye, wide_int triangle, const wide_vec2 *place);

// Points given by barycentric weights, seen head on through pixels of this size. They come complete.
void KERNEL(surface_at_weights)(surface *point, const drawable *object, wide_int triangle,
                                const wide_vec2 *weights, wide_mask back, wide_float pixel_size);

// Where rays have met one drawable. Every lane holds a hit.
typedef struct surface_hits {
    wide_int triangle;
    wide_vec2 weights;
    wide_mask back;
    wide_vec3 direction; // unit
    wide_float width;    // of the ray's cone there, which textures are filtered over; may be 0
    wide_int seed;
} surface_hits;

// They come complete.
void KERNEL(surface_at_hits)(surface *point, const drawable *object, const surface_hits *hits);

// How far along the face normal a ray must start, so that rounding cannot make it hit the triangle again.
wide_float KERNEL(surface_clearance)(const surface *point);

// The position on each triangle that is seen this many pixels away, or the nearest to it.
wide_vec3 KERNEL(surface_nearby)(const surface *point, const wide_vec2 *pixels);

// The same complete points, from the other side.
void KERNEL(surface_turn_over)(surface *behind, const surface *point);

// The same points on `own`, the drawable of the instance's own mesh, which AO and traced shadows know: the
// nearest ones there, if the frame draws a finer or a coarser mesh in its place.
void KERNEL(surface_on_own_mesh)(surface *moved, const surface *point, const drawable *own);

// Only shadows need the face normal.
void KERNEL(surface_complete)(surface *point, bool with_face_normal);

// Zero if the mesh lacks this set.
varying2 KERNEL(surface_uv)(const surface *point, int set);

// The change of u and of v for each world unit moved, in the plane at right angles to `normal`.
typedef struct uv_gradients {
    wide_vec3 u, v;
} uv_gradients;

uv_gradients KERNEL(surface_uv_gradients)(const surface *point, int set);

// Interpolates a stream of the mesh.
void KERNEL(surface_vec4)(const surface *point, const vec4 *stream, wide_vec3 *xyz, wide_float *w);

// From the flat triangle up to the curved surface that its vertex normals imply.
wide_vec3 KERNEL(surface_bulge)(const surface *point);

#endif
