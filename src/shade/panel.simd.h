// A rectangle or a disc of light for the rasterizer, as the one direction and strength that give its
// irradiance: Lambert's formula for a polygon. That is exact for a diffuse surface that has the whole panel
// above its horizon.
#ifndef SHADE_PANEL_SIMD_H
#define SHADE_PANEL_SIMD_H

#include "base/wide_vector.h"
#include "scene/light.h"

// For an intensity of 1. It is zero behind the panel.
wide_vec3 KERNEL(panel_irradiance)(const light *source, const wide_vec3 *position);

#endif
