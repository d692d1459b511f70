#include "anim/motion.h"

#include "scene/animation.h"

affine motion_transform(const tsr_scene *scene, motion moving, double time) {
    const motion_link *link = &scene->animation->links[moving.link - 1];
    affine transform = link->fixed;
    while (link->keyed) {
        placement place = link->keyed->place;
        tracks_apply(link->keyed->tracks, time, &place);
        link = &scene->animation->links[link->inner - 1];
        transform = affine_compose(affine_compose(transform, affine_from_placement(&place)), link->fixed);
    }
    return transform;
}

affine instance_transform_at(const tsr_scene *scene, const instance *placed, double time) {
    if (!placed->motion.link) {
        return placed->world_from_object;
    }
    const affine now = motion_transform(scene, placed->motion, time);
    if (!placed->motion.actor) {
        return now;
    }
    const affine model_from_world = affine_inverse(motion_transform(scene, placed->motion, 0));
    return affine_compose(now, affine_compose(model_from_world, placed->world_from_object));
}
