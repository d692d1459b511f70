// All that lights a surface in one frame.
#ifndef INDIRECT_SCOPE_H
#define INDIRECT_SCOPE_H

#include "indirect/bounce.h"
#include "shade/lighting.h"

typedef struct shading_scope {
    const render_settings *settings;
    const frame_lighting *lighting;
    const light_list *lights; // those that may reach the points; NULL: the radiance is not wanted
    ao_solver *ao;            // NULL: none
    bounce_field *bounce;     // NULL: none
    int worker;
} shading_scope;

#endif
