#include "load/formats/gltf/draco.h"

#include "load/formats/bytes.h"
#include "load/formats/draco/draco.h"

#define MISSING_PROGRAM "needs the program " DRACO_PROGRAM ", which is missing"

typedef struct stream_list {
    draco_mesh *meshes;
    size_t count;
    bool has_fallback; // every primitive does
} stream_list;

static bool list_stream(const gltf_reader *reader, const gltf_object *primitive, stream_list *streams) {
    model_draft *draft = reader->draft;
    const gltf_object extension = gltf_extension(primitive, GLTF_DRACO);
    gltf_view view;
    if (!extension.json || !gltf_read_view(&extension, &view)) {
        return gltf_ok(primitive);
    }
    const gltf_object attributes = gltf_member(primitive, "attributes");
    const gltf_object positions = gltf_follow(&attributes, "POSITION", "accessors");
    streams->has_fallback &= gltf_has(&positions, "bufferView");
    const draco_mesh **known = &reader->draco_meshes[gltf_index(&extension, "bufferView", "bufferViews")];
    if (!*known) {
        streams->meshes[streams->count] = (draco_mesh){
            view.data, .place = arena_format(&draft->scratch, draft->error, "%s", primitive->place)};
        *known = &streams->meshes[streams->count++];
    }
    return (*known)->place != NULL;
}

static bool list_streams(const gltf_reader *reader, stream_list *streams) {
    const gltf_object *root = &reader->document.root;
    bool done = true;
    for (size_t index = 0; done && index < gltf_count(root, "meshes"); index++) {
        const gltf_object given = gltf_item(root, "meshes", index);
        for (size_t i = 0; done && i < reader->meshes[index].primitive_count; i++) {
            const gltf_object primitive = gltf_item(&given, "primitives", i);
            done = list_stream(reader, &primitive, streams);
        }
    }
    return done && gltf_ok(root);
}

bool gltf_decode_draco(gltf_reader *reader) {
    model_draft *draft = reader->draft;
    const size_t view_count = gltf_count(&reader->document.root, "bufferViews");
    stream_list streams = {ARENA_NEW(&draft->scratch, draco_mesh, view_count, draft->error),
                           .has_fallback = true};
    reader->draco_meshes = ARENA_NEW(&draft->scratch, const draco_mesh *, view_count, draft->error);
    if (!streams.meshes || !reader->draco_meshes || !list_streams(reader, &streams)) {
        return false;
    }
    const char *program = NULL;
    if (streams.count == 0 ||
        !draco_find_program(&draft->scratch, draft->context->options.helper_folder, &program, draft->error)) {
        return streams.count == 0;
    }
    if (!program) {
        // The fallback is not quantized, so its pixels differ from those of a machine that has the program.
        reader->draco_meshes = NULL;
        return streams.has_fallback
                   ? draft_warn(draft, WARNING_UNSUPPORTED,
                                "drawn from its uncompressed meshes: Draco " MISSING_PROGRAM)
                   : GLTF_FAIL(&reader->document.root,
                               "its Draco compression " MISSING_PROGRAM
                               "; install libdraco (libdraco-dev on Debian and Ubuntu) and build Tessera "
                               "from source, as the npm package leaves it out");
    }
    if (!draco_decode(draft->context->workers, &draft->scratch, program, streams.meshes, streams.count,
                      draft->error)) {
        return FAIL_WITHIN(draft->error, "%s: ", draft->path);
    }
    for (size_t i = 0; i < streams.count; i++) {
        reader->document.buffer_bytes += streams.meshes[i].point_count * sizeof(vec3);
    }
    return true;
}

bool gltf_open_draco(const gltf_reader *reader, gltf_geometry *geometry) {
    const gltf_object extension = gltf_extension(&geometry->source, GLTF_DRACO);
    const size_t view = gltf_index(&extension, "bufferView", "bufferViews");
    const draco_mesh *decoded = view != GLTF_NONE && reader->draco_meshes ? reader->draco_meshes[view] : NULL;
    geometry->draco = decoded;
    if (!decoded || geometry->mode == GLTF_POINTS) {
        return gltf_ok(&extension);
    }
    if (geometry->mode < GLTF_TRIANGLES || decoded->face_count == 0) {
        return GLTF_FAIL(&extension, "its Draco data has %s",
                         decoded->face_count > 0 ? "triangles, not lines" : "no triangles");
    }
    geometry->mode = GLTF_TRIANGLES; // a strip decodes to a list
    geometry->indices = (gltf_accessor){.count = 3 * (size_t)decoded->face_count,
                                        .components = 1,
                                        .dense = {decoded->indices, sizeof(uint32_t), GLTF_UINT32}};
    return draft_check_count(reader->draft, decoded->face_count);
}

// An accessor of floats over integers, which is rare, gets a converted copy.
static bool convert_to_floats(model_draft *draft, gltf_accessor *accessor) {
    const size_t count = accessor->count * (size_t)accessor->components;
    float *values = ARENA_NEW(&draft->scratch, float, count, draft->error);
    for (size_t i = 0; values && i < count; i++) {
        values[i] = (float)(int32_t)bytes_uint32(accessor->dense.bytes + i * sizeof(int32_t), false);
    }
    accessor->dense.bytes = (const char *)values;
    return values != NULL;
}

// Keeps the low bytes of each integer.
static bool narrow(model_draft *draft, gltf_accessor *accessor) {
    const size_t size = gltf_component_size(accessor->dense.component);
    const size_t count = accessor->count * (size_t)accessor->components;
    char *values = arena_allocate(&draft->scratch, count, size, draft->error);
    for (size_t i = 0; values && i < count; i++) {
        memcpy(values + i * size, accessor->dense.bytes + i * sizeof(int32_t), size);
    }
    accessor->dense = (gltf_elements){values, size * (size_t)accessor->components, accessor->dense.component};
    return values != NULL;
}

// The stream's count of points holds, since encoders often leave the accessor's as it was before them.
bool gltf_open_attribute(const gltf_geometry *geometry, const char *key, unsigned shapes,
                         gltf_accessor *accessor) {
    const gltf_object attributes = gltf_member(&geometry->source, "attributes");
    const gltf_object extension = gltf_extension(&geometry->source, GLTF_DRACO);
    const gltf_object ids = gltf_member(&extension, "attributes");
    const draco_mesh *decoded = geometry->draco;
    if (!decoded || !gltf_has(&ids, key) || !gltf_has(&attributes, key)) {
        return gltf_accessor_open(&attributes, key, shapes, accessor);
    }
    const size_t id = gltf_size(&ids, key, 0);
    const draco_attribute *found = NULL;
    for (uint32_t i = 0; !found && i < decoded->attribute_count; i++) {
        found = decoded->attributes[i].id == id ? &decoded->attributes[i] : NULL;
    }
    if (!gltf_accessor_describe(&attributes, key, shapes, accessor)) {
        return false;
    }
    if (!found || found->components != accessor->components ||
        (shapes & GLTF_UNSIGNED && !found->is_integer)) {
        return GLTF_FAIL(&ids, "'%s' names attribute %zu, which %s", key, id,
                         found ? "is not of its accessor's type" : "the Draco data lacks");
    }
    accessor->count = decoded->point_count;
    accessor->dense = (gltf_elements){found->values, sizeof(float) * (size_t)found->components,
                                      found->is_integer ? accessor->dense.component : GLTF_FLOAT};
    model_draft *draft = attributes.document->draft;
    return !found->is_integer || (accessor->dense.component == GLTF_FLOAT ? convert_to_floats(draft, accessor)
                                                                          : narrow(draft, accessor));
}
