#include "cycles.h"

#include "base/file.h"
#include "scene/scene.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

static json_t *triple(vec3 value) {
    return json_pack("[fff]", (double)value.x, (double)value.y, (double)value.z);
}

static json_t *instance_json(const instance *placed) {
    const mesh *shape = placed->mesh;
    json_t *positions = json_array();
    json_t *triangles = json_array();
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        json_array_append_new(positions,
                              triple(affine_point(placed->world_from_object, shape->positions[i])));
    }
    for (const uint32_t *at = shape->indices; at < shape->indices + 3 * (size_t)shape->primitive_count;
         at += 3) {
        json_array_append_new(triangles, json_pack("[iii]", (int)at[0], (int)at[1], (int)at[2]));
    }
    const material *surface = placed->material;
    return json_pack("{so so so so sf sf sf}", "positions", positions, "triangles", triangles, "color",
                     triple(surface->color), "emissive", triple(surface->emissive), "metallic",
                     (double)surface->metallic, "roughness", (double)surface->roughness, "transmission",
                     (double)surface->transmission);
}

static char *world_text(const tsr_scene *scene, const char *panorama) {
    json_t *instances = json_array();
    for (size_t i = 0; i < scene->instance_count; i++) {
        json_array_append_new(instances, instance_json(&scene->instances[i]));
    }
    const camera *lens = &scene->camera;
    json_t *world = json_pack("{so s{so so so sf} ss s[ii]}", "instances", instances, "camera", "position",
                              triple(lens->position), "forward", triple(lens->forward), "up",
                              triple(lens->up), "fov", (double)lens->fov, "panorama", panorama, "size",
                              scene->settings.image.width, scene->settings.image.height);
    char *text = json_dumps(world, JSON_COMPACT);
    json_decref(world);
    return text;
}

cycles_render cycles_run(const char *folder, const tsr_scene *scene, const char *panorama, int samples,
                         int seed, bool may_reuse) {
    tsr_error error = {"out of memory"};
    char *text = world_text(scene, panorama);
    bench_require(text, &error);
    const bench_text world = bench_format("%s/cycles-world.json", folder);
    const bench_text out =
        bench_format("%s/cycles-%016" PRIx64 "-%d.exr", folder,
                     hash_text(scene->environment.map_fingerprint + (uint64_t)seed, text), samples);
    const bench_text timing = bench_format("%s.seconds", out.text);
    if (!may_reuse || access(timing.text, F_OK) != 0) {
        bench_require(tsr_write_file(world.text, text, strlen(text), &error), &error);
        RUN("blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
            "bench/path/cycles.py", "--", world.text, bench_format("%d", samples).text,
            bench_format("%d", seed).text, out.text);
    }
    free(text);
    arena scratch = {0};
    file_contents seconds;
    tsr_image *image = tsr_image_read(out.text, &error);
    bench_require(image && file_read(&scratch, timing.text, &seconds, &error), &error);
    const cycles_render made = {image, strtod(seconds.bytes, NULL)};
    arena_free(&scratch);
    return made;
}
