#include "load/formats/gltf/uri.h"

#include "load/formats/scan.h"

#include <strings.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// A percent sign that begins no escape stands for itself, as exporters that do not encode mean it to.
static file_contents decode_percents(const char *text, char *bytes) {
    size_t size = 0;
    while (*text) {
        const int escaped = text[0] == '%' && text[1] ? scan_hex_byte(text + 1) : -1;
        bytes[size++] = escaped < 0 ? *text : (char)escaped;
        text += escaped < 0 ? 1 : 3;
    }
    return (file_contents){bytes, size};
}

static bool decode_base64(const char *text, char *bytes, file_contents *data) {
    static const char DIGITS[] = LETTERS "0123456789+/";
    int8_t value_of[256];
    memset(value_of, -1, sizeof value_of);
    for (int8_t value = 0; value < 64; value++) {
        value_of[(unsigned char)DIGITS[value]] = value;
    }
    *data = (file_contents){bytes, 0};
    uint32_t bits = 0;
    for (int bit_count = 0; value_of[(unsigned char)*text] >= 0; text++) {
        bits = bits << 6 | (uint32_t)value_of[(unsigned char)*text];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[data->size++] = (char)(bits >> bit_count);
        }
    }
    return text[strspn(text, "=")] == '\0';
}

static bool decode_data(const gltf_object *owner, const char *uri, char *bytes, file_contents *data) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return GLTF_FAIL(owner, "its data URI has no comma");
    }
    if (!span_contains((span){uri, comma}, ";base64")) {
        *data = decode_percents(comma + 1, bytes);
        return true;
    }
    return decode_base64(comma + 1, bytes, data) || GLTF_FAIL(owner, "its data URI is not valid base64");
}

bool gltf_resolve_uri(const gltf_object *owner, const char **path, file_contents *data) {
    model_draft *draft = owner->document->draft;
    const char *uri = gltf_require(owner, "uri") ? gltf_text(owner, "uri") : NULL;
    char *bytes = uri ? ARENA_NEW(&draft->scratch, char, strlen(uri) + 1, draft->error) : NULL;
    *path = NULL;
    if (!bytes) {
        return false;
    }
    if (strncasecmp(uri, "data:", strlen("data:")) == 0) {
        return decode_data(owner, uri, bytes, data);
    }
    if (strncasecmp(uri, "file://", strlen("file://")) == 0) {
        uri += strlen("file://");
    }
    const size_t scheme_length = strspn(uri, LETTERS); // one letter is a drive
    if (scheme_length > 1 && strncmp(uri + scheme_length, "://", strlen("://")) == 0) {
        return GLTF_FAIL(owner, "'%s' is not a local file; download it and name the copy",
                         span_excerpt(span_of(uri)).text);
    }
    *path = draft_find_file(draft, draft->path, decode_percents(uri, bytes).bytes);
    return *path != NULL;
}
