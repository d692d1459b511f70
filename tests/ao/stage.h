// Scenes made by hand, and look-ups at chosen points of them, for the tests of ao/.
#ifndef TESTS_AO_STAGE_H
#define TESTS_AO_STAGE_H

#include "ao/ao.h"
#include "mesh/shapes.h"
#include "support/testing.h"

#include <string.h>

enum { STAGE_MAX_INSTANCES = 16 };

typedef struct stage {
    fixture *test;
    tsr_scene scene;
    instance instances[STAGE_MAX_INSTANCES];
    material materials[STAGE_MAX_INSTANCES];
    float footprint;
} stage;

static inline stage *stage_create(fixture *test, ao_method method) {
    stage *set = ARENA_NEW(&test->memory, stage, 1, &test->error);
    assert_ok(set, test->error);
    set->test = test;
    set->scene.path = "stage";
    set->scene.instances = set->instances;
    set->scene.bounds = box_empty();
    set->scene.settings.ao =
        (ao_settings){.method = method, .quality = method == AO_TRACED ? AO_ULTRA : AO_HIGH};
    set->scene.settings.ao.accuracy = (ao_accuracy){.disc_count = 12000, .passes = 1};
    set->footprint = 0.005F;
    return set;
}

static inline const mesh *stage_shape(stage *set, shape_options options) {
    const mesh *shape = shape_create(set->test->context, &set->test->memory, &options, &set->test->error);
    assert_ok(shape, set->test->error);
    return shape;
}

static inline uint32_t stage_add(stage *set, const mesh *shape, affine world_from_object) {
    const size_t index = set->scene.instance_count++;
    assert_true(index < STAGE_MAX_INSTANCES);
    set->materials[index] = material_default();
    set->instances[index] = (instance){.mesh = shape,
                                       .material = &set->materials[index],
                                       .world_from_object = world_from_object,
                                       .casts_shadows = true};
    set->scene.bounds = box_union(set->scene.bounds, affine_box(world_from_object, shape->bounds));
    return (uint32_t)index;
}

static inline uint32_t stage_plane(stage *set, float size, vec3 degrees, vec3 center) {
    const mesh *shape = stage_shape(set, (shape_options){.kind = SHAPE_PLANE, .size = vec3_splat(size)});
    return stage_add(set, shape, affine_compose(affine_translation(center), affine_rotation(degrees)));
}

static inline uint32_t stage_floor(stage *set, float size) {
    return stage_plane(set, size, vec3_splat(0), vec3_splat(0));
}

static inline uint32_t stage_box(stage *set, vec3 size, vec3 center) {
    return stage_add(set, stage_shape(set, (shape_options){.kind = SHAPE_BOX, .size = size}),
                     affine_translation(center));
}

static inline uint32_t stage_sphere(stage *set, float radius, vec3 center) {
    const mesh *shape =
        stage_shape(set, (shape_options){.kind = SHAPE_SPHERE, .radius = radius, .segments = 96});
    return stage_add(set, shape, affine_translation(center));
}

// Fills in a lane if the line through `point` along `side` meets the triangle within `*nearest` of the point.
static inline void stage_try_triangle(const instance *placed, uint32_t triangle, vec3 point, vec3 side,
                                      float *nearest, ao_query *query, int lane) {
    vec3 corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = affine_point(placed->world_from_object,
                                  placed->mesh->positions[placed->mesh->indices[3 * (size_t)triangle + i]]);
    }
    const vec3 first = vec3_subtract(corners[1], corners[0]);
    const vec3 second = vec3_subtract(corners[2], corners[0]);
    const vec3 offset = vec3_subtract(point, corners[0]);
    const vec3 across = vec3_cross(first, second);
    const float facing = vec3_dot(across, side);
    const float u = vec3_dot(vec3_cross(offset, second), side) / facing;
    const float v = vec3_dot(vec3_cross(first, offset), side) / facing;
    const float height = vec3_dot(offset, across) / facing;
    if (u >= 0 && v >= 0 && u + v <= 1 && fabsf(height) < *nearest) {
        *nearest = fabsf(height);
        query->triangle[lane] = (int32_t)triangle;
        query->weight[0][lane] = u;
        query->weight[1][lane] = v;
        query->back[lane] = (facing < 0) != (affine_determinant(placed->world_from_object) < 0);
        for (int axis = 0; axis < 3; axis++) {
            query->position[axis][lane] = vec3_component(vec3_add_scaled(point, side, -height), axis);
            query->normal[axis][lane] = query->wo[axis][lane] = vec3_component(side, axis);
        }
    }
}

// Up to four points, which every instruction set takes at once, on the side of the instance that faces
// `side`.
static inline ao_query stage_query(const stage *set, uint32_t instance_index, const vec3 *points, int count,
                                   vec3 side) {
    const instance *placed = &set->scene.instances[instance_index];
    ao_query query = {.instance = instance_index, .count = count};
    for (int lane = 0; lane < MAX_LANES; lane++) {
        float nearest = FLT_MAX;
        for (uint32_t triangle = 0; triangle < placed->mesh->primitive_count; triangle++) {
            stage_try_triangle(placed, triangle, points[lane % count], side, &nearest, &query, lane);
        }
        assert_true(nearest < FLT_MAX);
        query.footprint[lane] = set->footprint;
        query.seed[lane] = 1;
    }
    return query;
}

// Of the scene as it now stands.
static inline const world *stage_world(stage *set) {
    set->scene.serial = ++set->test->context->scenes_loaded;
    const world *still = world_at_rest(&set->test->memory, &set->scene, &set->test->error);
    assert_ok(still, set->test->error);
    return still;
}

// One frame of one query.
static inline ao_answer stage_answer(stage *set, const ao_query *query) {
    fixture *test = set->test;
    ao_solver *solver = ao_prepare(test->context, stage_world(set), set->scene.settings.ao, &test->error);
    assert_ok(solver, test->error);
    ao_answer answer = {0};
    KERNEL_FOR(test->context->isa, ao_look_up)(solver, 0, query, &answer);
    ao_cost cost = {0};
    assert_ok(ao_finish(test->context, solver, &cost, &test->error), test->error);
    return answer;
}

static inline float stage_open(stage *set, uint32_t instance_index, vec3 point, vec3 side) {
    const ao_query query = stage_query(set, instance_index, &point, 1, side);
    return stage_answer(set, &query).open[0];
}

#endif
