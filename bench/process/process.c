// From a model file to a PNG, as a script would run it.
#include "scene/scene.h"
#include "support/real_models.h"
#include "support/terrain.h"
#include "support/turns.h"

#include <math.h>

enum { ROUNDS = 5, FRAME_ROUNDS = 15, MIB = 1 << 20 };

typedef struct setting {
    const char *folder, *command, *assets;
} setting;

static void keep_best(process_cost *best, process_cost cost) {
    *best = best->ms == 0 || cost.ms < best->ms ? cost : *best;
}

// Of a process on two threads: the time for which one is idle, over all processor time.
static void report_serial_share(const char *name, process_cost cost) {
    bench_at_most(bench_format("%s: per cent of the work that is serial", name).text,
                  100 * (2 * cost.ms - cost.processor_ms) / cost.processor_ms, 8);
}

static bench_text triple(const char *option, vec3 v) {
    return bench_format("--%s=%g,%g,%g", option, (double)v.x, (double)v.y, (double)v.z);
}

// F3D gets the camera that Tessera uses. `effect` is one more of its options.
static process_cost run_f3d(const char *model, const tsr_scene *scene, const char *effect,
                            const char *output) {
    const camera *lens = &scene->camera;
    const float distance = vec3_length(vec3_subtract(box_center(scene->bounds), lens->position));
    return RUN(
        "f3d", model, "--dry-run", effect, "--output", output,
        bench_format("--resolution=%d,%d", scene->settings.image.width, scene->settings.image.height).text,
        triple("camera-position", lens->position).text,
        triple("camera-focal-point", vec3_add_scaled(lens->position, lens->forward, distance)).text,
        bench_format("--camera-view-angle=%g", (double)lens->fov).text);
}

typedef struct contest {
    const char *name, *scene, *change; // ours
    const char *model, *effect;        // F3D's
} contest;

static process_cost run_tessera(const setting *run, const contest *entry, const char *stem) {
    return RUN(run->command, "render", entry->scene, "--set", entry->change, "--threads", "2", "-o",
               bench_format("%s.png", stem).text);
}

// Returns F3D's costs over ours.
static process_cost race(const setting *run, const contest *entry, const tsr_scene *scene) {
    const bench_text stem = bench_format("%s/%s", run->folder, entry->name);
    process_cost ours = {0};
    process_cost theirs = {0};
    for (int round = 0; round < ROUNDS; round++) {
        keep_best(&ours, run_tessera(run, entry, stem.text));
        keep_best(&theirs,
                  run_f3d(entry->model, scene, entry->effect, bench_format("%s.f3d.png", stem.text).text));
    }
    printf("%s: %.0f ms and %.0f MiB, against F3D's %.0f ms and %.0f MiB\n", entry->name, ours.ms,
           ours.peak_bytes / MIB, theirs.ms, theirs.peak_bytes / MIB);
    report_serial_share(entry->name, ours);
    return (process_cost){.ms = theirs.ms / ours.ms, .peak_bytes = theirs.peak_bytes / ours.peak_bytes};
}

static void race_terrain(const setting *run, tsr_context *context) {
    const bench_text model = terrain_file(run->folder, 1000 * 1000);
    const bench_text change = bench_format("objects.terrain.mesh=%s", model.text);
    const contest entry = {"terrain", "bench/scenes/dense.yaml", change.text, model.text, "--geometry-only"};

    // A small stand-in gives the camera: a child's peak memory starts from its parent's.
    tsr_scene *scene = bench_scene(context, entry.scene, OVERRIDES("objects.terrain={shape: plane}"));
    const process_cost ratio = race(run, &entry, scene);
    bench_at_least("times F3D's speed", ratio.ms, 8);
    bench_at_least("F3D's memory over ours", ratio.peak_bytes, 3);
    tsr_scene_free(scene);
}

// F3D opens one file, so the scene's instances are joined in an OBJ.
static void write_joined(const tsr_scene *scene, const char *path) {
    FILE *out = bench_open(path);
    uint32_t first = 1;
    for (const instance *part = scene->instances; part < scene->instances + scene->instance_count; part++) {
        for (uint32_t i = 0; i < part->mesh->vertex_count; i++) {
            const vec3 p = affine_point(part->world_from_object, part->mesh->positions[i]);
            fprintf(out, "v %g %g %g\n", (double)p.x, (double)p.y, (double)p.z);
        }
        for (size_t i = 0; i < part->mesh->primitive_count; i++) {
            const uint32_t *corners = &part->mesh->indices[3 * i];
            fprintf(out, "f %u %u %u\n", first + corners[0], first + corners[1], first + corners[2]);
        }
        first += part->mesh->vertex_count;
    }
    bench_close(out);
}

static void race_bunny(const setting *run, tsr_context *context) {
    const bench_text change =
        bench_format("objects.model.mesh=%s/ply/stanford-bunny/bun_zipper.ply", run->assets);
    const bench_text joined = bench_format("%s/bunny-on-floor.obj", run->folder);
    const contest entry = {"bunny", "bench/scenes/model.yaml", change.text, joined.text, "--ssao"};
    tsr_scene *scene = bench_scene(context, entry.scene, OVERRIDES(change.text));
    write_joined(scene, joined.text);
    bench_at_least("times F3D's speed", race(run, &entry, scene).ms, 4);
    tsr_scene_free(scene);
}

static void time_spot_on_bricks(const setting *run) {
    static const char path[] = "bench/scenes/model.yaml";
    const bench_text model =
        bench_format("objects.model.mesh=%s/obj/spot/spot_triangulated.obj", run->assets);
    const bench_text stem = bench_format("%s/textures/Bricks102/Bricks102_1K-JPG", run->assets);
    const bench_text floor =
        bench_format("objects.floor.material={color_map: '%s_Color.jpg', normal_map: '%s_NormalGL.jpg', "
                     "height_map: '%s_Displacement.jpg', height_scale: 0.04, uv_scale: 3}",
                     stem.text, stem.text, stem.text);
    process_cost whole = {0};
    for (int round = 0; round < ROUNDS; round++) {
        keep_best(&whole, RUN(run->command, "render", path, "--set", model.text, "--set", floor.text, "-o",
                              bench_format("%s/spot.png", run->folder).text));
    }
    printf("Spot on a floor of bricks, with defaults:\n");
    bench_at_most("seconds for the whole process", whole.ms / 1000, 2);

    const bench_input input = {path, OVERRIDES(model.text, floor.text)};
    const machine_times ms = bench_machines("its frame", input, FRAME_ROUNDS);
    if (isa_is_supported(ISA_AVX2)) {
        bench_at_least("speed with AVX2 over the baseline", ms.with_set[ISA_BASELINE] / ms.with_set[ISA_AVX2],
                       1.5);
    }
    bench_at_least("speed on two threads over one", ms.thread_gain, 1.7);
}

static void time_real_models(const setting *run) {
    puts("Real models, with defaults:");
    for (int i = 0; i < REAL_MODELS; i++) {
        const real_model model = real_model_at(run->assets, i);
        const contest entry = {model.name, model.path.text, .change = "image.exposure=0"};
        process_cost best = {0};
        for (int round = 0; round < ROUNDS; round++) {
            keep_best(&best, run_tessera(run, &entry, bench_format("%s/model", run->folder).text));
        }
        report_serial_share(bench_format("%s, %.0f ms", model.name, best.ms).text, best);
    }
}

int main(int count, char **arguments) {
    if (count < 3) {
        fputs("usage: process FOLDER TESSERA [ASSETS]\n", stderr);
        return 2;
    }
    const setting run = {arguments[1], arguments[2], count > 3 ? arguments[3] : NULL};
    tsr_context *context = bench_context(0, NULL);
    printf("On %s.\n", bench_processor().text);
    race_terrain(&run, context);
    if (run.assets) {
        race_bunny(&run, context);
        time_spot_on_bricks(&run);
        time_real_models(&run);
    } else {
        puts("real models are left out: ASSETS does not name a folder that holds them");
    }
    tsr_context_free(context);
    return 0;
}
