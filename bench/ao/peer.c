#include "peer.h"

enum { PACKET = 8 };

static bool attach_instance(const peer *tracer, uint32_t index) {
    const instance *placed = &tracer->world->instances[index];
    const mesh *shape = placed->mesh;
    RTCGeometry geometry = rtcNewGeometry(tracer->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    vec3 *positions = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                              sizeof(vec3), shape->vertex_count);
    for (uint32_t i = 0; positions && i < shape->vertex_count; i++) {
        positions[i] = affine_point(placed->world_from_object, shape->positions[i]);
    }
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, shape->indices, 0,
                               3 * sizeof(uint32_t), mesh_triangle_count(shape));
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(tracer->flattened, geometry, index);
    rtcReleaseGeometry(geometry);
    return positions != NULL;
}

bool peer_create(peer *tracer, const world *posed, int threads, tsr_error *error) {
    arena scratch = {0};
    const char *configuration = arena_format(&scratch, error, "threads=%d", threads);
    *tracer = (peer){.world = posed, .device = configuration ? rtcNewDevice(configuration) : NULL};
    arena_free(&scratch);
    if (!tracer->device) {
        return FAIL(error, "cannot start Embree");
    }
    const double start = clock_ms();
    tracer->flattened = rtcNewScene(tracer->device);
    bool attached = true;
    for (uint32_t i = 0; attached && i < posed->instance_count; i++) {
        attached = attach_instance(tracer, i);
    }
    rtcCommitScene(tracer->flattened);
    tracer->build_ms = clock_ms() - start;
    return (attached && rtcGetDeviceError(tracer->device) == RTC_ERROR_NONE) ||
           FAIL(error, "%s: Embree cannot build the scene", posed->path);
}

void peer_free(peer *tracer) {
    if (tracer->device) {
        rtcReleaseScene(tracer->flattened);
        rtcReleaseDevice(tracer->device);
    }
    *tracer = (peer){0};
}

static struct RTCRay ray_from(vec3 origin, vec3 direction) {
    return (struct RTCRay){.org_x = origin.x,
                           .org_y = origin.y,
                           .org_z = origin.z,
                           .dir_x = direction.x,
                           .dir_y = direction.y,
                           .dir_z = direction.z,
                           .tfar = FLT_MAX,
                           .mask = UINT32_MAX};
}

bool peer_find_site(const peer *tracer, vec3 origin, vec3 direction, surface_hit *site, float *distance) {
    struct RTCIntersectContext query;
    rtcInitIntersectContext(&query);
    struct RTCRayHit found = {ray_from(origin, direction), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(tracer->flattened, &query, &found);
    const struct RTCHit *hit = &found.hit;
    if (hit->geomID == RTC_INVALID_GEOMETRY_ID) {
        return false;
    }
    const bool mirrored = affine_determinant(tracer->world->instances[hit->geomID].world_from_object) < 0;
    const bool from_behind = vec3_dot((vec3){hit->Ng_x, hit->Ng_y, hit->Ng_z}, direction) > 0;
    *site = (surface_hit){hit->geomID, hit->primID, {hit->u, hit->v}, from_behind != mirrored};
    *distance = found.ray.tfar;
    return true;
}

// `wanted` is -1 for each ray to trace.
static int count_blocked(const peer *tracer, struct RTCRay8 *rays, const int wanted[PACKET], peer_mode mode) {
    struct RTCIntersectContext query;
    rtcInitIntersectContext(&query);
    if (mode == PEER_PACKETS) {
        rtcOccluded8(wanted, tracer->flattened, &query, rays);
    }
    int blocked = 0;
    for (int i = 0; i < PACKET; i++) {
        if (mode == PEER_SINGLE_RAYS && wanted[i]) {
            struct RTCRay ray = ray_from((vec3){rays->org_x[i], rays->org_y[i], rays->org_z[i]},
                                         (vec3){rays->dir_x[i], rays->dir_y[i], rays->dir_z[i]});
            rtcOccluded1(tracer->flattened, &query, &ray);
            rays->tfar[i] = ray.tfar;
        }
        blocked += rays->tfar[i] < 0;
    }
    return blocked;
}

float peer_open(const peer *tracer, surface_hit site, const direction_set *fan, peer_mode mode,
                uint64_t seed) {
    const surface_point point = hit_point(tracer->world, site);
    const affine frame = frame_around(&point, seed);
    struct RTCRay8 rays = {0};
    for (int i = 0; i < PACKET; i++) {
        rays.org_x[i] = point.position.x;
        rays.org_y[i] = point.position.y;
        rays.org_z[i] = point.position.z;
        rays.mask[i] = UINT32_MAX;
    }
    int counted = 0;
    int blocked = 0;
    for (size_t first = 0; first < (size_t)fan->count; first += PACKET) {
        _Alignas(32) int wanted[PACKET];
        for (size_t i = 0; i < PACKET; i++) {
            const vec3 direction = affine_direction(frame, direction_at(fan, first + i));
            rays.dir_x[i] = direction.x;
            rays.dir_y[i] = direction.y;
            rays.dir_z[i] = direction.z;
            rays.tfar[i] = FLT_MAX;
            wanted[i] = -(vec3_dot(direction, point.face_normal) > 0);
            counted -= wanted[i];
        }
        blocked += count_blocked(tracer, &rays, wanted, mode);
    }
    return 1 - (float)blocked / (float)max_int(counted, 1);
}
