#include "load/scene/moving.h"

#include "anim/pose.h"

// Bounds on the work of finding where things go.
enum { MOST_MOMENTS = 120, LEAST_MOMENTS = 2, SWEPT_INSTANCES = 1 << 18, SWEPT_VERTICES = 1 << 20 };

bool moving_reserve(loader *load, double links, const node *place) {
    const double wanted = (double)load->moves.links.count + links;
    if (wanted > SCENE_MAX_MOTION_LINKS) {
        error_set(
            load->error,
            "more than the limit of %d moving instances and lights, counting each keyed group around them",
            SCENE_MAX_MOTION_LINKS);
        return place && FAIL_FROM(place, load->error);
    }
    return ARRAY_RESERVE(load->moves.links, (size_t)wanted, load->error);
}

static void push_link(loader *load, motion *moving, motion_link link) {
    load->moves.links.items[load->moves.links.count++] = link;
    moving->link = (uint32_t)load->moves.links.count;
}

static bool add_link(loader *load, motion *moving, motion_link link) {
    if (!moving_reserve(load, 1, NULL)) {
        return false;
    }
    push_link(load, moving, link);
    return true;
}

bool moving_begin(loader *load, motion *moving, affine transform) {
    return add_link(load, moving, (motion_link){.fixed = transform});
}

bool moving_begin_light(loader *load, light *source, const light_rig *rig) {
    source->rig = arena_copy(&load->scene->memory, rig, 1, sizeof *rig, load->error);
    return source->rig && moving_begin(load, &source->motion, affine_identity());
}

bool moving_begin_camera(loader *load, camera *view, const camera *unmoved) {
    view->unmoved = arena_copy(&load->scene->memory, unmoved, 1, sizeof *unmoved, load->error);
    return view->unmoved && moving_begin(load, &view->motion, affine_identity());
}

static bool put_under(loader *load, motion *moving, const keyed_placement *keyed) {
    return add_link(load, moving, (motion_link){affine_identity(), keyed, moving->link});
}

static bool put_lights_under(loader *load, light *lights, size_t first, size_t end,
                             const keyed_placement *keyed) {
    bool done = true;
    for (size_t i = first; done && i < end; i++) {
        done = (lights[i].rig || moving_begin_light(load, &lights[i], &(light_rig){.source = lights[i]})) &&
               put_under(load, &lights[i].motion, keyed);
    }
    return done;
}

bool moving_put_under(loader *load, contents_mark start, const keyed_placement *keyed) {
    bool done =
        put_lights_under(load, load->lights.items, start.lights, load->lights.count, keyed) &&
        put_lights_under(load, load->model_lights.items, start.model_lights, load->model_lights.count, keyed);
    for (size_t i = start.instances; done && i < load->instances.count; i++) {
        instance *placed = &load->instances.items[i];
        done = (placed->motion.link || moving_begin(load, &placed->motion, placed->world_from_object)) &&
               put_under(load, &placed->motion, keyed);
    }
    for (size_t i = start.model_cameras; done && i < load->model_cameras.count; i++) {
        camera *view = &load->model_cameras.items[i];
        done =
            (view->unmoved || moving_begin_camera(load, view, view)) && put_under(load, &view->motion, keyed);
    }
    for (size_t i = start.actors; done && i < load->moves.actors.count; i++) {
        done = put_under(load, &load->moves.actors.items[i].motion, keyed);
    }
    return done;
}

void moving_move(loader *load, motion *moving, affine transform, bool is_copy) {
    if (!moving->link) {
        return;
    }
    if (is_copy) {
        push_link(load, moving, load->moves.links.items[moving->link - 1]);
    }
    motion_link *outermost = &load->moves.links.items[moving->link - 1];
    outermost->fixed = affine_compose(transform, outermost->fixed);
}

bool moving_publish(loader *load) {
    const loader_motion *moves = &load->moves;
    if (!moves->keyed && moves->links.count == 0 && !moves->camera) {
        return true;
    }
    animation *whole = ARENA_NEW(&load->scene->memory, animation, 1, load->error);
    if (!whole) {
        return false;
    }
    const animation *earlier = load->scene->animation;
    *whole = (animation){.duration = moves->duration,
                         .reach = moves->reach,
                         .links = earlier ? earlier->links : LOADER_KEEP(load, moves->links),
                         .actors = earlier ? earlier->actors : LOADER_KEEP(load, moves->actors),
                         .materials = LOADER_KEEP(load, moves->materials),
                         .actor_count = moves->actors.count,
                         .material_count = moves->materials.count,
                         .camera = moves->camera,
                         .ambient = moves->ambient,
                         .environment = moves->environment};
    load->scene->animation = whole;
    return whole->links && whole->actors && whole->materials;
}

// One for each frame, as far as the bounds allow.
static size_t count_moments(const loader *load, size_t *moving) {
    double vertices = 0;
    for (const instance *placed = load->instances.items;
         placed != END_OF(load->instances.items, load->instances.count); placed++) {
        *moving += placed->motion.link != 0;
        vertices += placed->motion.link ? placed->mesh->vertex_count : 0;
    }
    for (size_t i = 0; i < load->moves.actors.count; i++) {
        vertices += 4.0 * load->moves.actors.items[i].bones->node_count;
    }
    if (*moving == 0) {
        return 0;
    }
    const float frames = min_float(rintf(load->moves.duration * load->scene->fps), MOST_MOMENTS);
    const float affordable =
        min_float(SWEPT_INSTANCES / (float)load->instances.count, SWEPT_VERTICES / (float)vertices);
    return (size_t)max_float(min_float(frames, affordable), LEAST_MOMENTS);
}

bool moving_sweep(loader *load, const instance **instances, size_t *count) {
    *instances = load->instances.items;
    *count = load->instances.count;
    load->moves.reach = box_empty();
    size_t moving = 0;
    const size_t moments = count_moments(load, &moving);
    if (moments == 0) {
        return true;
    }
    tsr_scene so_far = *load->scene;
    so_far.instances = load->instances.items;
    so_far.instance_count = load->instances.count;
    instance *swept = ARENA_NEW(&load->store.memory, instance, *count + moments * moving, load->error);
    *instances = swept;
    *count = 0;
    for (size_t moment = 0; swept && moment <= moments; moment++) {
        // Just short of the end, where a loop would be back at its start.
        const double time =
            (double)load->moves.duration * (moment < moments ? (double)moment / (double)moments : 0.99999);
        const instance *posed =
            scene_pose_instances(load->context, &load->store.memory, &so_far, time, load->error);
        if (!posed) {
            return false;
        }
        for (size_t i = 0; i < so_far.instance_count; i++) {
            if (moment == 0 || posed[i].motion.link) {
                swept[(*count)++] = posed[i];
            }
            if (posed[i].motion.link) {
                load->moves.reach = box_union(load->moves.reach,
                                              affine_box(posed[i].world_from_object, posed[i].mesh->bounds));
            }
        }
        arena_release(&load->store.memory, posed);
    }
    return swept != NULL;
}
