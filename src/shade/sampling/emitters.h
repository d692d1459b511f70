// What shines at a finite distance, in one form that kernels can gather: lamps, which are a world's lights,
// and emissive triangles.
#ifndef SHADE_SAMPLING_EMITTERS_H
#define SHADE_SAMPLING_EMITTERS_H

#include "world/world.h"

typedef enum emitter_shape {
    EMITTER_TRIANGLE,
    EMITTER_RECTANGLE,
    EMITTER_DISC,
    EMITTER_SPHERE
} emitter_shape;

enum {
    EMITTER_SHAPE_BITS = 3,
    EMITTER_TWO_SIDED = 4,
    EMITTER_VARIES = 8, // its material must be evaluated at the point
    EMITTER_UNSHADOWED = 16,
};

// Six rows of four words.
typedef struct emitter {
    vec3 position;  // a triangle's first corner, or a lamp's middle
    uint32_t flags; // with its shape
    vec3 color;     // a sphere's intensity, or else the radiance
    float measure;  // a sphere's radius, or else the area
    vec3 normal;    // or a spot's direction
    float per_range_squared;
    vec3 first_axis; // the edges of a triangle, or half of a panel's sides
    uint32_t instance;
    vec3 second_axis;
    uint32_t triangle;
    float cone_scale, cone_offset; // of a sphere, whose share is saturate(cosine * scale + offset)^2
    float power;                   // the luminous intensity along its normal, or an estimate
    uint32_t trail;                // from the light tree's root, lowest bit first: 1 for each second child
} emitter;

// A directional light.
typedef struct sun {
    vec3 towards, irradiance;
    float sine_squared; // of its radius
    bool is_unshadowed;
} sun;

// Past it, triangles still glow, but only paths that happen on them see it.
enum { MAX_EMITTERS = 1 << 21 };

typedef ARRAY(emitter) emitter_array;

bool emitters_add_lamps(const world *posed, emitter_array *emitters, tsr_error *error);
bool emitters_add_triangles(const world *posed, emitter_array *emitters, tsr_error *error);

static inline bool instance_emits(const instance *placed) {
    const material *parameters = placed->material;
    return vec3_largest(parameters->emissive) > 0 && !parameters->unlit && !parameters->shadow_only &&
           mesh_triangle_count(placed->mesh) > 0;
}

#endif
