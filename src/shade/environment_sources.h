// Taking a panorama's sun and lamps out of it, for the rasterizer to draw as lights that cast shadows.
#ifndef SHADE_ENVIRONMENT_SOURCES_H
#define SHADE_ENVIRONMENT_SOURCES_H

#include "shade/environment.h"
#include "world/world.h"

// Fills the map's sources, and dims `sky` by exactly their light.
bool environment_extract_sources(environment_map *map, const panorama *sky, tsr_error *error);

// Adds those of the world's environment to its lights.
bool environment_add_sources(world *posed, tsr_error *error);

#endif
