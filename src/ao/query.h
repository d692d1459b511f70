// The points at which AO is wanted.
#ifndef AO_QUERY_H
#define AO_QUERY_H

#include "trace/hit.h"

// Points on one instance, one a lane, in world space.
typedef struct ao_query {
    uint32_t instance; // its index in the world
    int count;         // the lanes in use, from the first; the others repeat a used one
    int32_t triangle[MAX_LANES];
    float weight[2][MAX_LANES];   // barycentric, of the triangle's second and third corners; inside it
    int32_t back[MAX_LANES];      // 1 where the back of the triangle, as its mesh winds it, is seen
    float position[3][MAX_LANES]; //
    float normal[3][MAX_LANES];   // unit, before normal mapping, on the side that is seen
    float wo[3][MAX_LANES];       // unit, towards the viewer
    float footprint[MAX_LANES];   // the width of a pixel there, without foreshortening; 0: do not interpolate
    int32_t seed[MAX_LANES];      // differs from pixel to pixel
} ao_query;

static inline surface_hit query_hit(const ao_query *query, int lane) {
    return (surface_hit){query->instance,
                         (uint32_t)query->triangle[lane],
                         {query->weight[0][lane], query->weight[1][lane]},
                         query->back[lane] != 0};
}

static inline vec3 query_position(const ao_query *query, int lane) {
    return (vec3){query->position[0][lane], query->position[1][lane], query->position[2][lane]};
}

#endif
