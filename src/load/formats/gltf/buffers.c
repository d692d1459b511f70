#include "load/formats/gltf/buffers.h"

#include "load/formats/gltf/uri.h"
#include "load/formats/meshopt/meshopt.h"

enum { MAX_STRIDE = 252, MAX_DECODED_MEBIBYTES = 4095 };

typedef enum meshopt_mode { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } meshopt_mode;

typedef struct compressed_view {
    size_t index;
    meshopt_mode mode;
    meshopt_filter filter;
    file_contents encoded;
    meshopt_elements decoded;
} compressed_view;

static gltf_object meshopt_extension(const gltf_object *object) {
    const gltf_object ratified = gltf_extension(object, "KHR_meshopt_compression");
    return ratified.json ? ratified : gltf_extension(object, "EXT_meshopt_compression");
}

// `data` starts as what the buffer holds if it has no URI.
static bool read_buffer(const gltf_object *buffer, file_contents *data) {
    model_draft *draft = buffer->document->draft;
    const char *path = NULL;
    const size_t length = gltf_size(buffer, "byteLength", 0);
    if (!gltf_require(buffer, "byteLength") ||
        (gltf_has(buffer, "uri") && !gltf_resolve_uri(buffer, &path, data))) {
        return false;
    }
    if (path && !draft_read_file(draft, path, data)) {
        return FAIL_WITHIN(draft->error, "%s: %s: ", draft->path, buffer->place);
    }
    if (data->bytes && data->size < length) {
        return GLTF_FAIL(buffer, "%s is truncated: it has %zu of %zu bytes", path ? path : "its data",
                         data->size, length);
    }
    data->size = data->bytes ? length : 0;
    return true;
}

static bool read_all_buffers(gltf_document *document, file_contents binary_chunk) {
    model_draft *draft = document->draft;
    const size_t count = gltf_count(&document->root, "buffers");
    document->buffers = ARENA_NEW(&draft->scratch, file_contents, count, draft->error);
    for (size_t i = 0; document->buffers && i < count; i++) {
        const gltf_object buffer = gltf_item(&document->root, "buffers", i);
        document->buffers[i] = i == 0 ? binary_chunk : (file_contents){0};
        const gltf_object extension = meshopt_extension(&buffer);
        if (!gltf_flag(&extension, "fallback") && !read_buffer(&buffer, &document->buffers[i])) {
            return false;
        }
        document->buffer_bytes += document->buffers[i].size;
    }
    return document->buffers && !document->failed;
}

// The part of a buffer that a view, or its extension, names.
static bool find_bytes(const gltf_object *given, file_contents *data) {
    const size_t index = gltf_index(given, "buffer", "buffers");
    const size_t offset = gltf_size(given, "byteOffset", 0);
    const size_t length = gltf_size(given, "byteLength", 0);
    if (!gltf_require(given, "buffer") || !gltf_require(given, "byteLength")) {
        return false;
    }
    const file_contents buffer = given->document->buffers[index];
    if (!buffer.bytes) {
        return GLTF_FAIL(given, "buffers[%zu] has no 'uri', and no GLB chunk holds it", index);
    }
    if (offset + length > buffer.size) {
        return GLTF_FAIL(given, "ends at byte %zu, but buffers[%zu] has only %zu", offset + length, index,
                         buffer.size);
    }
    *data = (file_contents){buffer.bytes + offset, length};
    return true;
}

static bool describe_compression(const gltf_object *given, compressed_view *view) {
    view->mode = (meshopt_mode)GLTF_CHOICE(given, "mode", "ATTRIBUTES", "TRIANGLES", "INDICES");
    view->filter = (meshopt_filter)GLTF_CHOICE(given, "filter", "NONE", "OCTAHEDRAL", "QUATERNION",
                                               "EXPONENTIAL", "COLOR");
    const size_t count = view->decoded.count = gltf_size(given, "count", 0);
    const size_t stride = view->decoded.stride = gltf_size(given, "byteStride", 0);
    if (!gltf_require(given, "mode") || !gltf_require(given, "count") || !gltf_require(given, "byteStride") ||
        !find_bytes(given, &view->encoded)) {
        return false;
    }
    const bool fits = view->mode == MODE_ATTRIBUTES
                          ? stride > 0 && stride % 4 == 0 && stride <= MESHOPT_MAX_STRIDE &&
                                meshopt_filter_fits(view->filter, stride)
                          : (stride == 2 || stride == 4) && view->filter == MESHOPT_UNFILTERED;
    if (!fits) {
        return GLTF_FAIL(given, "a 'byteStride' of %zu does not go with its 'mode' and 'filter'", stride);
    }
    if (view->mode == MODE_TRIANGLES && count % 3 != 0) {
        return GLTF_FAIL(given, "its 'count' of %zu is not whole triangles", count);
    }
    return (uint64_t)count * stride <= (uint64_t)view->encoded.size * MESHOPT_MAX_RATIO ||
           GLTF_FAIL(given, "its 'count' of %zu is more than %zu bytes can hold", count, view->encoded.size);
}

static bool decode_view(void *views, size_t index, int worker, tsr_error *error) {
    (void)worker;
    static bool (*const DECODERS[])(file_contents, meshopt_elements) = {
        meshopt_decode_attributes, meshopt_decode_triangles, meshopt_decode_indices};
    const compressed_view *view = (const compressed_view *)views + index;
    if (!DECODERS[view->mode](view->encoded, view->decoded)) {
        return FAIL(error, "bufferViews[%zu]: its meshopt data is damaged", view->index);
    }
    meshopt_apply_filter(view->filter, view->decoded);
    return true;
}

static bool decode_views(gltf_document *document) {
    model_draft *draft = document->draft;
    const size_t view_count = gltf_count(&document->root, "bufferViews");
    compressed_view *views = ARENA_NEW(&draft->scratch, compressed_view, view_count, draft->error);
    document->decoded_views = ARENA_NEW(&draft->scratch, file_contents, view_count, draft->error);
    bool done = views && document->decoded_views;
    size_t count = 0;
    uint64_t total = 0;
    for (size_t i = 0; done && i < view_count; i++) {
        const gltf_object given = gltf_item(&document->root, "bufferViews", i);
        const gltf_object extension = meshopt_extension(&given);
        if (extension.json) {
            compressed_view *view = &views[count++];
            view->index = i;
            done = describe_compression(&extension, view);
            total += (uint64_t)view->decoded.count * view->decoded.stride;
            done = done &&
                   (total <= (uint64_t)MAX_DECODED_MEBIBYTES << 20 ||
                    GLTF_FAIL(&document->root, "its meshopt data unpacks to more than the limit of %d MiB",
                              MAX_DECODED_MEBIBYTES));
        }
    }
    for (size_t i = 0; done && i < count; i++) {
        meshopt_elements *decoded = &views[i].decoded;
        decoded->bytes = arena_allocate(&draft->scratch, decoded->count, decoded->stride, draft->error);
        document->decoded_views[views[i].index] =
            (file_contents){(const char *)decoded->bytes, decoded->count * decoded->stride};
        done = decoded->bytes != NULL;
    }
    document->buffer_bytes += (size_t)total;
    return done && !document->failed &&
           (pool_try(draft->context->workers, count, decode_view, views, draft->error) ||
            FAIL_WITHIN(draft->error, "%s: ", draft->path));
}

bool gltf_read_buffers(gltf_document *document, file_contents binary_chunk) {
    return read_all_buffers(document, binary_chunk) && decode_views(document);
}

bool gltf_read_view(const gltf_object *owner, gltf_view *view) {
    const size_t index = gltf_index(owner, "bufferView", "bufferViews");
    const gltf_object given = gltf_follow(owner, "bufferView", "bufferViews");
    const size_t stride = gltf_size(&given, "byteStride", 0);
    if (!gltf_require(owner, "bufferView")) {
        return false;
    }
    *view = (gltf_view){owner->document->decoded_views[index], stride};
    return (view->data.bytes || find_bytes(&given, &view->data)) &&
           (stride <= MAX_STRIDE ||
            GLTF_FAIL(&given, "'byteStride' is %zu, more than %d", stride, MAX_STRIDE));
}
