#include "load/formats/draco/draco.h"

#include "base/platform/process.h"
#include "base/vector.h"
#include "load/formats/bytes.h"

#include <stdio.h>

// Meshes share a process until their streams have this many bytes, which take longer than starting one.
enum { BATCH_BYTES = 128 << 10 };

// Each limit on a process is a base, and more for each MiB of its streams.
enum { BASE_SECONDS = 20, SECONDS_A_MEBIBYTE = 10, BASE_MEBIBYTES = 2048, MEBIBYTES_A_MEBIBYTE = 512 };

enum { MAX_QUANTIZATION_BITS = 30 };

typedef struct decode_job {
    arena *memory;
    const char *program;
    draco_mesh *meshes;
    size_t *batch_starts;
} decode_job;

typedef struct batch_run {
    arena *memory;
    tsr_error *error;
    char seconds[24], mebibytes[24];
    process_result result;
    file_contents rest; // of its output
    bool out_of_memory;
} batch_run;

// NULL if the output ends first.
static const char *take(batch_run *run, uint64_t size) {
    const char *bytes = run->rest.bytes;
    if (size > run->rest.size) {
        return NULL;
    }
    run->rest = (file_contents){bytes + size, run->rest.size - (size_t)size};
    return bytes;
}

static bool take_into(batch_run *run, void *value, size_t size) {
    const char *bytes = take(run, size);
    return bytes && memcpy(value, bytes, size);
}

static void *keep(batch_run *run, size_t count, size_t size) {
    void *kept = arena_allocate(run->memory, count, size, run->error);
    run->out_of_memory |= !kept;
    return kept;
}

static float code_at(const char *codes, size_t index) {
    return (float)(int32_t)bytes_uint32(codes + index * sizeof(uint32_t), bytes_need_swapping(false));
}

static void dequantize(const draco_attribute_header *header, const char *codes, size_t count, float *values) {
    const float step = header->range / (float)((1U << header->bits) - 1);
    for (size_t i = 0; i < count * header->components; i++) {
        values[i] = code_at(codes, i) * step + header->minimum[i % header->components];
    }
}

// The octahedron's corners are on the X axis.
static void unfold(const draco_attribute_header *header, const char *codes, size_t count, vec3 *vectors) {
    const float step = 2 / (float)((1U << header->bits) - 2);
    for (size_t i = 0; i < count; i++) {
        const float y = code_at(codes, 2 * i) * step - 1;
        const float z = code_at(codes, 2 * i + 1) * step - 1;
        const float x = 1 - fabsf(y) - fabsf(z);
        const float fold = min_float(x, 0);
        vectors[i] = vec3_normalize_or((vec3){x, y < 0 ? y - fold : y + fold, z < 0 ? z - fold : z + fold},
                                       vec3_splat(0));
    }
}

static bool is_sound(const draco_attribute_header *header) {
    const bool octahedral = header->encoding == DRACO_OCTAHEDRAL;
    const bool has_bits = header->bits > octahedral && header->bits <= MAX_QUANTIZATION_BITS;
    return header->components >= 1 && header->components <= DRACO_MAX_COMPONENTS &&
           (header->encoding == DRACO_FLOATS || header->encoding == DRACO_INTEGERS ||
            (has_bits && (header->encoding == DRACO_QUANTIZED || (octahedral && header->components == 2))));
}

static bool read_attribute(batch_run *run, size_t count, draco_attribute *attribute) {
    draco_attribute_header header;
    if (!take_into(run, &header, sizeof header) || !is_sound(&header)) {
        return false;
    }
    const char *codes = take(run, (uint64_t)count * header.components * sizeof(uint32_t));
    const size_t components = header.encoding == DRACO_OCTAHEDRAL ? 3 : header.components;
    void *values = codes ? keep(run, count, components * sizeof(float)) : NULL;
    if (!values) {
        return false;
    }
    if (header.encoding == DRACO_QUANTIZED) {
        dequantize(&header, codes, count, values);
    } else if (header.encoding == DRACO_OCTAHEDRAL) {
        unfold(&header, codes, count, values);
    } else {
        memcpy(values, codes, count * components * sizeof(float));
    }
    *attribute = (draco_attribute){header.id, (int)components, header.encoding == DRACO_INTEGERS, values};
    return true;
}

// A stream can take the program over, so its answer is checked like any file.
static bool read_contents(batch_run *run, const draco_mesh_header *header, draco_mesh *decoded) {
    const char *indices = take(run, (uint64_t)header->face_count * sizeof(uint32_t[3]));
    if (!indices || header->attribute_count > run->rest.size / sizeof(draco_attribute_header)) {
        return false;
    }
    char *kept_indices = keep(run, header->face_count, sizeof(uint32_t[3]));
    draco_attribute *attributes = keep(run, header->attribute_count, sizeof *attributes);
    bool done =
        kept_indices && attributes && memcpy(kept_indices, indices, header->face_count * sizeof(uint32_t[3]));
    for (uint32_t i = 0; done && i < header->attribute_count; i++) {
        done = read_attribute(run, header->point_count, &attributes[i]);
    }
    *decoded = (draco_mesh){decoded->stream,         decoded->place, header->point_count, header->face_count,
                            header->attribute_count, kept_indices,   attributes};
    return done;
}

static bool read_mesh(batch_run *run, draco_mesh *decoded) {
    draco_mesh_header header;
    const bool answered = take_into(run, &header, sizeof header);
    if (answered && header.status == DRACO_DECODED && read_contents(run, &header, decoded)) {
        return true;
    }
    if (run->out_of_memory) {
        return false;
    }
    if (answered && header.status == DRACO_OUT_OF_MEMORY) {
        return FAIL(run->error, "its Draco data needs more than the limit of %s MiB; it may be damaged",
                    run->mebibytes);
    }
    if (run->result.ending == PROCESS_TIMED_OUT) {
        return FAIL(run->error, "its Draco data takes more than the limit of %s s; it may be damaged",
                    run->seconds);
    }
    if (run->result.ending == PROCESS_CRASHED) {
        return FAIL(run->error, "libdraco crashed on its data (%s), which may be damaged", run->result.crash);
    }
    return answered
               ? FAIL(run->error, "its Draco data is damaged")
               : FAIL(run->error, "%s ended with status %d and no result; check that libdraco is installed",
                      DRACO_PROGRAM, run->result.status);
}

static bool run_program(batch_run *run, const char *program, const draco_mesh *meshes, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (meshes[i].stream.size > INT32_MAX) {
            return FAIL(run->error, "%s: its Draco data passes the limit of 2 GiB", meshes[i].place);
        }
        size += sizeof(uint32_t) + meshes[i].stream.size;
    }
    arena scratch = {0};
    char *request = ARENA_NEW(&scratch, char, size, run->error);
    for (size_t i = 0, at = 0; request && i < count; i++) {
        const uint32_t length = (uint32_t)meshes[i].stream.size;
        memcpy(request + at, &length, sizeof length);
        memcpy(request + at + sizeof length, meshes[i].stream.bytes, length);
        at += sizeof length + length;
    }
    snprintf(run->seconds, sizeof run->seconds, "%zu", BASE_SECONDS + SECONDS_A_MEBIBYTE * (size >> 20));
    snprintf(run->mebibytes, sizeof run->mebibytes, "%zu",
             BASE_MEBIBYTES + MEBIBYTES_A_MEBIBYTE * (size >> 20));
    const char *const arguments[] = {program, run->seconds, run->mebibytes, NULL};
    const bool done =
        request && process_run(arguments, (file_contents){request, size}, &run->result, run->error);
    arena_free(&scratch);
    run->rest = (file_contents){run->result.output.items, run->result.output.count};
    return done || FAIL_WITHIN(run->error, "%s: ", meshes[0].place);
}

static bool decode_batch(void *data, size_t batch, int worker, tsr_error *error) {
    (void)worker;
    const decode_job *job = data;
    draco_mesh *meshes = &job->meshes[job->batch_starts[batch]];
    const size_t count = job->batch_starts[batch + 1] - job->batch_starts[batch];
    batch_run run = {.memory = job->memory, .error = error};
    bool done = run_program(&run, job->program, meshes, count);
    for (size_t i = 0; done && i < count; i++) {
        done = read_mesh(&run, &meshes[i]) || FAIL_WITHIN(error, "%s: ", meshes[i].place);
    }
    ARRAY_FREE(run.result.output);
    return done;
}

bool draco_find_program(arena *memory, const char *folder, const char **program, tsr_error *error) {
    return process_find_helper(memory, DRACO_PROGRAM, "TESSERA_DRACO", folder, program, error);
}

bool draco_decode(pool *workers, arena *memory, const char *program, draco_mesh *meshes, size_t count,
                  tsr_error *error) {
    decode_job job = {memory, program, meshes, ARENA_NEW(memory, size_t, count + 1, error)};
    size_t batch_count = 0;
    for (size_t i = 0, size = 0; job.batch_starts && i < count; i++) {
        size += meshes[i].stream.size;
        if (size >= BATCH_BYTES || i + 1 == count) {
            job.batch_starts[++batch_count] = i + 1;
            size = 0;
        }
    }
    return job.batch_starts && pool_try(workers, batch_count, decode_batch, &job, error);
}
