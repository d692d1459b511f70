// Choosing what each light's shadow maps cover, and how finely.
//
// Texels go only where a shadow can be. A floor cannot shadow itself, so every shadow involves something
// else, and maps are cropped to everything but the floor. A floor 100 times wider then costs and changes
// nothing.
#ifndef SHADE_SHADOW_FIT_H
#define SHADE_SHADOW_FIT_H

#include "shade/shadow/atlas.h"

typedef struct shadow_fitter {
    const view *camera_view;
    const drawable *drawables;
    size_t count;
    const drawable *floor; // the largest plane or box that the camera is not in; may be NULL
    box others;            // the bounds of the rest
    box all;
    box moving; // stands for every instance that moves, so that the maps hold still
} shadow_fitter;

shadow_fitter shadow_fitter_of(const view *camera_view, box moving, const drawable *drawables, size_t count);

// `fineness` is 1 for the resolution that the picture calls for, and less to save texels. Offsets are not
// set.
shadow_sections shadow_fit(const shadow_fitter *fitter, const light *source, float fineness);

#endif
