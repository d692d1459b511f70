#include "load/formats/gltf/rig_reader.h"

void *gltf_rig_allocate(rig_reader *reader, size_t count, size_t size) {
    if (count > (GLTF_MAX_RIG_BYTES - reader->bytes) / size) {
        gltf_error(&reader->file->document.root,
                   "its animations, skins and morph targets pass the limit of %zu MiB",
                   GLTF_MAX_RIG_BYTES >> 20);
        return NULL;
    }
    reader->bytes += count * size;
    return arena_allocate(reader->file->draft->memory, count, size, reader->file->draft->error);
}

const float *gltf_rig_floats(rig_reader *reader, const gltf_accessor *accessor) {
    if (!reader->accessors[accessor->index]) {
        const model_draft *draft = reader->file->draft;
        float *values =
            gltf_rig_allocate(reader, accessor->count, (size_t)accessor->components * sizeof(float));
        if (values &&
            !gltf_accessor_floats(accessor, 0, accessor->count, values, accessor->components, draft->error)) {
            error_prefix(draft->error, "%s: ", draft->path);
            return NULL;
        }
        reader->accessors[accessor->index] = values;
    }
    return reader->accessors[accessor->index];
}

const char *gltf_rig_name(const gltf_object *object, size_t index) {
    const model_draft *draft = object->document->draft;
    const char *name = gltf_text(object, "name");
    return name && name[0] ? gltf_keep_name(object) : arena_format(draft->memory, draft->error, "%zu", index);
}
