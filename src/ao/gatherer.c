#include "ao/gatherer.h"

#define MAX_ROUGH_ANGLE 0.6F // of `disc_angle`, which is doubled for a receiver that stands for one pixel

// With one spin for all receivers, their errors vary smoothly over a surface and from frame to frame.
enum { SHARED_SPIN = 7 };

bool gatherer_prepare(tsr_context *context, const world *posed, ao_settings settings, bool with_discs,
                      gatherer *scope, tsr_error *error) {
    *scope = (gatherer){.occluders = occluder_tree_prepare(context, posed, with_discs, error),
                        .settings = ao_resolve_settings(settings),
                        .spin = spin_of(SHARED_SPIN),
                        .isa = context->isa};
    scope->settings.direct = 0; // it acts in shading
    if (scope->occluders && with_discs) {
        scope->table =
            half_spaces_prepare(context, posed->memory, scope->settings.accuracy.directions, error);
    }
    return scope->occluders && (scope->table || !with_discs);
}

gather_request gatherer_request(const gatherer *scope, const receiver_task *task) {
    const float angle = scope->settings.accuracy.disc_angle;
    return (gather_request){
        .occluders = scope->occluders,
        .table = scope->table,
        .disc_angle = task->is_rough ? min_float(2 * angle, MAX_ROUGH_ANGLE) : angle,
        .reach = reach_of(&scope->settings),
        .frame = frame_with_spin(&task->point, scope->spin),
        .face_normal = task->point.face_normal,
        .with_bend = scope->settings.bent_normals,
        .seed = (uint32_t)(task->seed >> 32),
    };
}

void receiver_keep(receiver *result, gather_result seen, bool with_bend) {
    result->open = seen.open;
    result->clearance = seen.clearance;
    result->gradient = seen.gradient;
    if (with_bend) {
        memcpy(result->channels, &seen.bend, sizeof seen.bend);
    }
}
