// Closest hits of incoherent rays on a million triangles, on one thread, against Embree 4's rtcIntersect1.
//
// usage: rays FOLDER LIBEMBREE4
#include "anim/pose.h"
#include "support/ray_probe.h"
#include "support/terrain.h"

#include <dlfcn.h>
#include <embree3/rtcore.h>
#include <time.h>

enum { RAY_COUNT = 1 << 19, TRIES = 3 };

// These calls and their structs are the same in versions 3 and 4, but for rtcIntersect1. In 4 a hit may have
// further members.
#define EMBREE(library, name) (__extension__(__typeof__(name) *) dlsym(library, #name))
typedef void intersect_function(RTCScene scene, struct RTCRayHit *ray, void *arguments);
typedef struct roomy_ray {
    struct RTCRayHit query;
    uint32_t further[16];
} roomy_ray;

static RTCScene build_peer(void *library, const world *posed) {
    RTCDevice device = EMBREE(library, rtcNewDevice)("threads=1");
    RTCScene scene = EMBREE(library, rtcNewScene)(device);
    for (size_t i = 0; i < posed->instance_count; i++) {
        const instance *placed = &posed->instances[i];
        RTCGeometry geometry = EMBREE(library, rtcNewGeometry)(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        EMBREE(library, rtcSetSharedGeometryBuffer)
        (geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, placed->mesh->indices, 0, sizeof(uint32_t[3]),
         placed->mesh->primitive_count);
        vec3 *positions = EMBREE(library, rtcSetNewGeometryBuffer)(
            geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), placed->mesh->vertex_count);
        for (uint32_t vertex = 0; vertex < placed->mesh->vertex_count; vertex++) {
            positions[vertex] = affine_point(placed->world_from_object, placed->mesh->positions[vertex]);
        }
        EMBREE(library, rtcCommitGeometry)(geometry);
        EMBREE(library, rtcAttachGeometry)(scene, geometry);
    }
    EMBREE(library, rtcCommitScene)(scene);
    return scene;
}

static void trace_with_peer(intersect_function *intersect, RTCScene scene, const probe_ray *rays,
                            float *distances) {
    for (size_t i = 0; i < RAY_COUNT; i++) {
        const vec3 from = rays[i].origin;
        const vec3 way = rays[i].direction;
        roomy_ray ray;
        ray.query.ray =
            (struct RTCRay){from.x, from.y, from.z, 0, way.x, way.y, way.z, 0, FLT_MAX, UINT32_MAX, 0, 0};
        ray.query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        intersect(scene, &ray.query, NULL);
        distances[i] = ray.query.ray.tfar;
    }
}

static vec3 random_in(box bounds, uint64_t seed) {
    const vec3 shares = {hash_to_unit(hash_pair(seed, 0)), hash_to_unit(hash_pair(seed, 1)),
                         hash_to_unit(hash_pair(seed, 2))};
    return vec3_add(bounds.low, vec3_multiply(box_size(bounds), shares));
}

// Each ray runs from one random point of the bounds through another.
static void compare(const char *name, const char *path, void *library) {
    tsr_error error;
    arena memory = {0};
    tsr_context *context = bench_context(0, NULL);
    tsr_scene *scene = bench_scene(context, path, OVERRIDES("ground=false"));
    const world *posed = scene_pose(context, &memory, scene, 0, &error);
    probe_ray *rays = ARENA_NEW(&memory, probe_ray, RAY_COUNT, &error);
    float *distances = ARENA_NEW(&memory, float, RAY_COUNT, &error);
    const ray_probe probe = {.tree = posed ? ray_bvh_prepare(context, posed, &error) : NULL,
                             .rays = rays,
                             .results = ARENA_NEW(&memory, probe_result, RAY_COUNT, &error),
                             .count = RAY_COUNT};
    bench_require(posed && rays && distances && probe.tree && probe.results, &error);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rays[i].origin = random_in(posed->bounds, 2 * i);
        rays[i].direction =
            vec3_normalize(vec3_subtract(random_in(posed->bounds, 2 * i + 1), rays[i].origin));
    }
    RTCScene peer = build_peer(library, posed);
    double ours = HUGE_VAL;
    double theirs = HUGE_VAL;
    for (int i = 0; i < TRIES; i++) {
        const clock_t start = clock();
        KERNEL_FOR(context->isa, probe_rays)(&probe);
        const clock_t middle = clock();
        trace_with_peer(__extension__(intersect_function *) dlsym(library, "rtcIntersect1"), peer, rays,
                        distances);
        theirs = fmin(theirs, (double)(clock() - middle) / CLOCKS_PER_SEC);
        ours = fmin(ours, (double)(middle - start) / CLOCKS_PER_SEC);
    }
    double hits = 0;
    double differing = 0;
    for (size_t i = 0; i < RAY_COUNT; i++) {
        hits += probe.results[i].found;
        differing += fabsf(probe.results[i].distance - distances[i]) > 1e-3F;
    }
    printf("%s: %.2f million rays a second, and Embree %.2f; %.0f%% hit\n", name, RAY_COUNT / ours / 1e6,
           RAY_COUNT / theirs / 1e6, 100 * hits / RAY_COUNT);
    bench_at_most(bench_format("%s: rays that end elsewhere than Embree's, %%", name).text,
                  100 * differing / RAY_COUNT, 0.01);
    bench_at_least(bench_format("%s: our rate over Embree's", name).text, theirs / ours, 0.7);
    EMBREE(library, rtcReleaseScene)(peer);
    arena_free(&memory);
    tsr_scene_free(scene);
    tsr_context_free(context);
}

int main(int count, char **arguments) {
    void *library = count == 3 ? dlopen(arguments[2], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", count == 3 ? dlerror() : "usage: rays FOLDER LIBEMBREE4");
        return 2;
    }
    compare("terrain", terrain_file(arguments[1], 1000000).text, library);
    compare("rings", "bench/rays/rings.scene.yaml", library);
    return 0;
}
