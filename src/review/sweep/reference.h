// What a sweep's rows are scored against: the scene with traced AO at ultra quality, or path traced.
#ifndef REVIEW_SWEEP_REFERENCE_H
#define REVIEW_SWEEP_REFERENCE_H

#include "base/context.h"
#include "scene/scene.h"
#include "tessera/review.h"

typedef struct reference_method {
    tsr_sweep_truth truth;
    int samples; // of path tracing
} reference_method;

typedef struct traced_reference {
    tsr_image color;  // 8-bit
    tsr_image ao;     // float; white for path tracing
    uint8_t *surface; // 255 for each pixel that shows one
} traced_reference;

// A hash of the geometry, materials, lights, camera and settings that the reference is made from.
bool content_key(tsr_context *context, const tsr_scene *scene, reference_method method, uint64_t *key,
                 tsr_error *error);

// Equal for scenes that have the same reference. It costs a quick render.
bool reference_key(tsr_context *context, const tsr_scene *scene, reference_method method, uint64_t *key,
                   tsr_error *error);

// From the context's cache folder, or else traced and stored there.
bool reference_get(tsr_context *context, arena *memory, const tsr_scene *scene, reference_method method,
                   uint64_t key, traced_reference *reference, tsr_error *error);

// Renders an 8-bit picture and float `layers` with none of the AO that the context or its cache folder holds,
// so that the frame's times are those of a first run.
tsr_frame *render_cold(tsr_context *context, const tsr_scene *scene, const render_settings *settings,
                       unsigned layers, tsr_error *error);

#endif
