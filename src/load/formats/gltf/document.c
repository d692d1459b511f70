#include "load/formats/gltf/document.h"

#include "load/formats/bytes.h"
#include "load/formats/gltf/buffers.h"
#include "load/formats/gltf/extensions.h"
#include "load/formats/scan.h"

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

// Chunks of other kinds are skipped, as the specification asks.
static bool split_glb(const gltf_object *root, file_contents file, file_contents *json,
                      file_contents *binary) {
    if (file.size < GLB_HEADER_SIZE) {
        return GLTF_FAIL(root, "is truncated within its header");
    }
    const uint32_t version = bytes_uint32(file.bytes + 4, false);
    const size_t length = bytes_uint32(file.bytes + 8, false);
    if (version != 2) {
        return GLTF_FAIL(root, "is GLB version %u; only version 2 can be read", version);
    }
    if (length > file.size) {
        return GLTF_FAIL(root, "is truncated: it has %zu of the %zu bytes that its header gives", file.size,
                         length);
    }
    *json = (file_contents){0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= length;) {
        const file_contents chunk = {file.bytes + at + CHUNK_HEADER_SIZE,
                                     bytes_uint32(file.bytes + at, false)};
        if (chunk.size > length - at - CHUNK_HEADER_SIZE) {
            return GLTF_FAIL(root, "the chunk at byte %zu runs past the end of the file", at);
        }
        if (!json->bytes && memcmp(file.bytes + at + 4, "JSON", 4) == 0) {
            *json = chunk;
        } else if (!binary->bytes && memcmp(file.bytes + at + 4, "BIN", 4) == 0) {
            *binary = chunk;
        }
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    return json->bytes || GLTF_FAIL(root, "has no JSON chunk");
}

// A C string cannot hold U+0000, so it becomes U+FFFD, whose escape is as long.
static bool replace_nul_escapes(model_draft *draft, span *json) {
    static const char ESCAPE[] = "\\u0000";
    const size_t length = sizeof ESCAPE - 1;
    const size_t size = span_length(*json);
    char *copy = NULL;
    for (size_t at = 0; at + length <= size; at += 2) {
        const char *backslash = memchr(json->at + at, '\\', size - length + 1 - at);
        at = backslash ? (size_t)(backslash - json->at) : size;
        if (backslash && memcmp(backslash, ESCAPE, length) == 0) {
            copy = copy ? copy : arena_copy(&draft->scratch, json->at, size, 1, draft->error);
            if (!copy) {
                return false;
            }
            memcpy(copy + at, "\\ufffd", length);
        }
    }
    *json = copy ? (span){copy, copy + size} : *json;
    return true;
}

static bool parse(gltf_document *document, file_contents contents) {
    model_draft *draft = document->draft;
    text_file text;
    if (!text_file_open(&text, draft->path, contents, draft->error)) {
        return false;
    }
    // Some exporters pad the JSON chunk with NULs in place of spaces.
    span json = {text.whole.at, span_trim(text.whole).end};
    if (!replace_nul_escapes(draft, &json)) {
        return false;
    }
    json_error_t cause;
    document->root.json = json_loadb(json.at, span_length(json), JSON_DECODE_INT_AS_REAL, &cause);
    if (!document->root.json) {
        return FAIL(draft->error, "%s:%d:%d: bad JSON: %s", draft->path, cause.line, cause.column,
                    cause.text);
    }
    return true;
}

static bool check_version(const gltf_object *root) {
    const gltf_object asset = gltf_member(root, "asset");
    const char *version = json_string_value(json_object_get(asset.json, "version"));
    const char *least = gltf_text(&asset, "minVersion");
    if (!version) {
        return GLTF_FAIL(root, "is not glTF 2.0: it has no 'asset.version'");
    }
    const char *needed = least && strcmp(least, "2.0") != 0 ? least : version[0] != '2' ? version : NULL;
    return needed ? GLTF_FAIL(root, "is glTF %s; only 2.0 can be read", span_excerpt(span_of(needed)).text)
                  : gltf_ok(root);
}

bool gltf_open(gltf_document *document, model_draft *draft, file_contents file) {
    *document = (gltf_document){.draft = draft, .root.document = document};
    const gltf_object *root = &document->root;
    file_contents json = file;
    file_contents binary = {0};
    return (strncmp(file.bytes, "glTF", 4) != 0 || split_glb(root, file, &json, &binary)) &&
           parse(document, json) && check_version(root) && gltf_check_extensions(root) &&
           gltf_read_buffers(document, binary);
}

void gltf_close(gltf_document *document) {
    json_decref(document->root.json);
}
