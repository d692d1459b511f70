// The picture's blocks are taken in sections, which bounds the film's memory. A section gains samples in
// rounds, and is what the cache folder keeps.
#include "render/path/integrator.h"

#include "base/cache_folder.h"
#include "image/image.h"
#include "render/path/film.h"
#include "world/fingerprint.h"

#include <string.h>

enum {
    SECTION_BLOCKS = 512,
    ROUND_BATCHES = 4096, // about; threads wait for each other only between rounds
    CHECKPOINT_MS = 30000,
};

_Static_assert(TSR_SHARD_ROWS == (int)BLOCK_SIDE, "a shard has whole blocks");

typedef struct path_job {
    tsr_context *context;
    const render_request *request;
    path_scene scene;
    float exposure;
    uint64_t fingerprint; // of all that a film depends on, but for its number of samples
    path_batch *batches;  // one for each worker

    int first_row, first_column, columns; // of blocks
    size_t block_count, first_block;      // the shard's, and the section's first among them
    film_block *section;
    size_t section_count;
    int round_end;               // in samples
    _Atomic size_t samples_done; // summed over blocks

    vec4 *radiance;
    tsr_image *const *images;
} path_job;

static void report_progress(const path_job *job, size_t done) {
    const tsr_context_options *options = &job->context->options;
    if (options->on_progress) {
        options->on_progress(options->user, "tracing", done,
                             job->block_count * (size_t)job->scene.settings.samples);
    }
}

static bool advance_block(void *argument, size_t index, int worker, tsr_error *error) {
    path_job *job = argument;
    film_block *block = &job->section[index];
    path_batch *batch = &job->batches[worker];
    while (block->samples < job->round_end) {
        if (worker == 0) {
            report_progress(job, job->samples_done);
        }
        if (!context_may_continue(job->context, error)) {
            return false;
        }
        film_plan_batch(block, &job->scene.settings, job->exposure, batch);
        KERNEL_FOR(job->context->isa, trace_batch)(&job->scene, batch);
        film_add_batch(block, batch);
        job->samples_done += (size_t)batch->sample_count;
    }
    return true;
}

static cache_key section_key(const path_job *job) {
    uint64_t hash = job->fingerprint;
    for (size_t i = 0; i < job->section_count; i++) {
        hash = hash_pair(hash, (uint64_t)job->section[i].top << 32 | (uint32_t)job->section[i].left);
    }
    return (cache_key){"film", hash};
}

static void clear_section(path_job *job) {
    const render_request *request = job->request;
    const size_t left = job->block_count - job->first_block;
    job->section_count = left < SECTION_BLOCKS ? left : SECTION_BLOCKS;
    memset(job->section, 0, job->section_count * sizeof *job->section);
    for (size_t i = 0; i < job->section_count; i++) {
        film_block *block = &job->section[i];
        const int number = (int)(job->first_block + i);
        block->left = (job->first_column + number % job->columns) * BLOCK_SIDE;
        block->top = (job->first_row + number / job->columns * request->shard_count) * BLOCK_SIDE;
        block->width = min_int(BLOCK_SIDE, request->view.width - block->left);
        block->height = min_int(BLOCK_SIDE, request->view.height - block->top);
    }
}

// Returns false if the folder has more samples than are wanted: they can be neither used nor given up.
static bool resume_section(path_job *job) {
    arena scratch = {0};
    file_contents stored;
    bool is_usable = cache_folder_read(job->context, &scratch, section_key(job), &stored) &&
                     stored.size == job->section_count * sizeof(film_block);
    bool has_more = false;
    for (size_t i = 0; is_usable && i < job->section_count; i++) {
        const film_block *block = (const film_block *)stored.bytes + i;
        has_more |= block->samples > job->scene.settings.samples;
        is_usable =
            memcmp(block, &job->section[i], offsetof(film_block, samples)) == 0 && block->samples >= 0;
    }
    if (is_usable && !has_more) {
        memcpy(job->section, stored.bytes, stored.size);
    }
    arena_free(&scratch);
    for (size_t i = 0; i < job->section_count; i++) {
        job->samples_done += (size_t)job->section[i].samples;
    }
    return !has_more;
}

static bool save_section(const path_job *job, tsr_error *error) {
    tsr_error cause;
    return cache_folder_write(job->context, section_key(job), job->section,
                              job->section_count * sizeof(film_block), &cause) ||
           context_warn(job->context, error, WARNING_CACHE_FOLDER, "%s", cause.message);
}

static bool trace_section(path_job *job, tsr_error *error) {
    const bool may_save = resume_section(job);
    const int samples = job->scene.settings.samples;
    const int round_samples = ROUND_BATCHES / (int)job->section_count * BATCH_SAMPLES;
    size_t saved = job->samples_done;
    double saved_ms = clock_ms();
    bool done = true;
    for (job->round_end = 0; done && job->round_end < samples;) {
        job->round_end = min_int(job->round_end + round_samples, samples);
        done = pool_try(job->context->workers, job->section_count, advance_block, job, error);
        const bool is_due = !done || job->round_end == samples || clock_ms() - saved_ms > CHECKPOINT_MS;
        if (may_save && is_due && job->samples_done != saved) {
            done = save_section(job, error) && done;
            saved = job->samples_done;
            saved_ms = clock_ms();
        }
    }
    return done;
}

static void develop_block(void *argument, size_t index, int worker) {
    (void)worker;
    const path_job *job = argument;
    const film_block *block = &job->section[index];
    const pixel_rectangle window = job->request->window;
    tsr_image *const parts[LIGHT_PARTS] = {job->images[TSR_LAYER_DIRECT], job->images[TSR_LAYER_INDIRECT]};
    for (int y = 0; y < block->height; y++) {
        size_t at = (size_t)(block->top + y - window.top) * (size_t)(window.right + 1 - window.left) +
                    (size_t)(block->left - window.left);
        for (int x = 0; x < block->width; x++, at++) {
            const film_pixel *sums = &block->pixels[y * BLOCK_SIDE + x];
            const developed_pixel pixel =
                film_develop(sums, environment_is_background(&job->scene.world->environment));
            const vec3 color = vec3_add(pixel.light[LIGHT_DIRECT], pixel.light[LIGHT_INDIRECT]);
            job->radiance[at] = (vec4){color.x, color.y, color.z, pixel.alpha};
            for (light_part part = 0; part < LIGHT_PARTS; part++) {
                if (parts[part]) {
                    ((vec3 *)parts[part]->pixels)[at] = vec3_scale(pixel.light[part], job->exposure);
                }
            }
            if (job->images[TSR_LAYER_NOISE]) {
                ((float *)job->images[TSR_LAYER_NOISE]->pixels)[at] = film_noise(sums, job->exposure);
            }
        }
    }
}

// The shard's rows of the blocks that hold the crop.
static void count_blocks(path_job *job) {
    const render_request *request = job->request;
    const int last_row = request->crop.bottom / BLOCK_SIDE;
    job->first_column = request->crop.left / BLOCK_SIDE;
    job->columns = request->crop.right / BLOCK_SIDE + 1 - job->first_column;
    job->first_row = request->crop.top / BLOCK_SIDE;
    while (job->first_row <= last_row && job->first_row % request->shard_count != request->shard - 1) {
        job->first_row++;
    }
    const int rows = job->first_row <= last_row ? (last_row - job->first_row) / request->shard_count + 1 : 0;
    job->block_count = (size_t)rows * (size_t)job->columns;
}

static bool take_fingerprint(path_job *job, tsr_error *error) {
    const path_scene *scene = &job->scene;
    path_settings settings = scene->settings;
    settings.samples = 0;
    const float rest[] = {scene->multiscatter, settings.noise > 0 ? job->exposure : 0};
    uint64_t hash = 0;
    const bool done = world_whole_fingerprint(job->context, scene->world, &hash, error);
    hash = hash_bytes(hash_bytes(hash, &settings, sizeof settings), &scene->view, sizeof scene->view);
    job->fingerprint = hash_bytes(hash, rest, sizeof rest);
    return done;
}

const vec4 *path_trace(tsr_context *context, const render_request *request,
                       tsr_image *const images[TSR_LAYER_COUNT], tsr_error *error) {
    const image_settings *image = &request->settings.image;
    const pixel_rectangle window = request->window;
    path_job job = {.context = context,
                    .request = request,
                    .scene = {.world = request->world,
                              .settings = request->settings.path,
                              .multiscatter = image->multiscatter || !image->multiscatter_given,
                              .view = request->view},
                    .exposure = (float)portable_exp2(image->exposure),
                    .images = images};
    count_blocks(&job);
    const size_t pixels = (size_t)(window.right + 1 - window.left) * (size_t)(window.bottom + 1 - window.top);
    arena scratch = {0};
    bool done =
        path_scene_prepare(context, &job.scene, error) && take_fingerprint(&job, error) &&
        (job.radiance = ARENA_NEW(request->world->memory, vec4, pixels, error)) &&
        (job.batches = ARENA_NEW(&scratch, path_batch, (size_t)pool_threads(context->workers), error)) &&
        (job.section = ARENA_NEW(&scratch, film_block,
                                 job.block_count < SECTION_BLOCKS ? job.block_count : SECTION_BLOCKS, error));
    for (; done && job.first_block < job.block_count; job.first_block += job.section_count) {
        clear_section(&job);
        done = trace_section(&job, error);
        pool_run(context->workers, done ? job.section_count : 0, develop_block, &job);
    }
    report_progress(&job, job.block_count * (size_t)job.scene.settings.samples);
    arena_free(&scratch);
    return done ? job.radiance : NULL;
}
