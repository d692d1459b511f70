// The light that leaves surfaces, for AO's colour bleeding and reflections. It must not depend on the camera,
// so it has a shader of its own, without a view and with traced shadows.
#ifndef SHADE_EMITTER_H
#define SHADE_EMITTER_H

#include "shade/shader.h"

typedef struct emitter_shader {
    shader shader;
    light_list all_lights;
} emitter_shader;

// What it points to is in `memory`.
bool emitter_lighting(tsr_context *context, arena *memory, const tsr_scene *scene, ao_lighting *lighting,
                      tsr_error *error);

// An ao_lighting callback whose user data is an emitter_shader.
KERNEL_DECLARE(void, emitter_radiance, void *user, int worker, const ao_emitters *points,
               float radiance[3][MAX_LANES]);

#endif
