// Ambient occlusion by Embree, over a copy of the scene with every instance flattened into world space.
#ifndef BENCH_AO_PEER_H
#define BENCH_AO_PEER_H

#include "ao/directions.h"

#include <embree3/rtcore.h>

typedef struct peer {
    const world *world;
    RTCDevice device;
    RTCScene flattened;
    double build_ms;
} peer;

// Embree is faster one way on some scenes, and the other way on others.
typedef enum peer_mode { PEER_SINGLE_RAYS, PEER_PACKETS } peer_mode;

bool peer_create(peer *tracer, const world *posed, int threads, tsr_error *error);
void peer_free(peer *tracer);

// The first surface along a ray, and how many times `direction` away it is.
bool peer_find_site(const peer *tracer, vec3 origin, vec3 direction, surface_hit *site, float *distance);

// The open share of a fan of rays, which `seed` spins.
float peer_open(const peer *tracer, surface_hit site, const direction_set *fan, peer_mode mode,
                uint64_t seed);

#endif
