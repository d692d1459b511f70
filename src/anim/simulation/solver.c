#include "anim/simulation/solver.h"

#include "base/hash.h"

// Like a sine with a period of 1, in two parabolas.
static inline float wave(float phase) {
    const float place = phase - (float)floor_to_int(phase) - 0.5F;
    return 16 * place * (fabsf(place) - 0.5F);
}

// Each wave moves the air across its own direction of travel, so the air is neither squeezed nor thinned.
// Their lengths have no common measure.
vec3 air_velocity(const simulation_step *now, vec3 place) {
    static const struct {
        vec3 travel, sway;
        float pace;
    } waves[] = {
        {{0.41F, 0.23F, 0.12F}, {-0.27F, 0.07F, 0.79F}, 0.31F},
        {{-0.17F, 0.52F, 0.29F}, {0.78F, 0.09F, 0.30F}, -0.43F},
        {{0.33F, -0.14F, 0.57F}, {0.22F, 0.78F, 0.06F}, 0.37F},
        {{0.94F, 0.36F, -0.41F}, {0.04F, 0.37F, 0.42F}, -0.71F},
        {{-0.38F, 1.07F, -0.66F}, {0.41F, -0.10F, -0.40F}, 0.83F},
        {{-0.75F, -0.81F, 0.97F}, {0.37F, -0.39F, -0.04F}, 0.97F},
    };
    const physics_settings *physics = now->physics;
    vec3 velocity = physics->wind;
    if (physics->turbulence > 0) {
        const float time = (float)now->time;
        const vec3 carried = vec3_add_scaled(vec3_add(place, now->origin), physics->wind, -time);
        const vec3 in_eddies = vec3_scale(carried, 1 / physics->eddy_size);
        const float turnovers = time * physics->turbulence / physics->eddy_size;
        for (size_t i = 0; i < COUNT_OF(waves); i++) {
            const float phase = vec3_dot(in_eddies, waves[i].travel) + (turnovers + 1) * waves[i].pace;
            velocity = vec3_add_scaled(velocity, waves[i].sway, physics->turbulence * wave(phase));
        }
    }
    return velocity;
}

float random_share(const simulation_step *now, uint64_t item, int which) {
    return hash_to_unit(hash_pair(now->seed + (uint64_t)which, item));
}

vec3 direction_in_cone(float degrees, float outward_share, float around_share) {
    const double height = 1 - (double)outward_share * (1 - cos_degrees(degrees));
    const double width = sqrt(1 - height * height);
    const double angle = 360 * (double)around_share;
    return (vec3){(float)(width * cos_degrees(angle)), (float)height, (float)(width * sin_degrees(angle))};
}

bool allocate_triangles(arena *memory, size_t vertices, size_t triangles, mesh *shape, tsr_error *error) {
    *shape = (mesh){.vertex_count = (uint32_t)vertices,
                    .primitive_count = (uint32_t)triangles,
                    .indices = ARENA_NEW(memory, uint32_t, 3 * triangles, error),
                    .positions = ARENA_NEW(memory, vec3, vertices, error),
                    .normals = ARENA_NEW(memory, vec3, vertices, error)};
    return shape->indices && shape->positions && shape->normals;
}
