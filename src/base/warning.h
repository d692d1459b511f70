// The kinds of warning, and the codes by which users allow them. A code keeps its meaning in every release,
// and has a row in docs/warnings.md.
#ifndef BASE_WARNING_H
#define BASE_WARNING_H

#include <string.h>

typedef enum warning_kind {
    WARNING_MISSING_TEXTURE,
    WARNING_MISSING_MATERIAL,
    WARNING_MISSING_UVS,
    WARNING_MISSING_HEIGHT_MAP,
    WARNING_DUPLICATE_MATERIAL,
    WARNING_INVISIBLE_MATERIAL,
    WARNING_UNSUPPORTED,
    WARNING_MALFORMED_MODEL,
    WARNING_NON_FINITE,
    WARNING_NO_FACES,
    WARNING_NO_UNIT,
    WARNING_IMPORTER,
    WARNING_OVEREXPOSED,
    WARNING_PANORAMA_SHAPE,
    WARNING_CLOSED_ROOM,
    WARNING_EMPTY_PICTURE,
    WARNING_SHADOW_ATLAS,
    WARNING_OVERLAPPING_UVS,
    WARNING_CACHE_FOLDER,
    WARNING_INTEGRATOR,
    WARNING_KINDS
} warning_kind;

static inline const char *warning_code(warning_kind kind) {
    static const char *const codes[WARNING_KINDS] = {
        [WARNING_MISSING_TEXTURE] = "missing-texture",
        [WARNING_MISSING_MATERIAL] = "missing-material",
        [WARNING_MISSING_UVS] = "missing-uvs",
        [WARNING_MISSING_HEIGHT_MAP] = "missing-height-map",
        [WARNING_DUPLICATE_MATERIAL] = "duplicate-material",
        [WARNING_INVISIBLE_MATERIAL] = "invisible-material",
        [WARNING_UNSUPPORTED] = "unsupported",
        [WARNING_MALFORMED_MODEL] = "malformed-model",
        [WARNING_NON_FINITE] = "non-finite",
        [WARNING_NO_FACES] = "no-faces",
        [WARNING_NO_UNIT] = "no-unit",
        [WARNING_IMPORTER] = "importer",
        [WARNING_OVEREXPOSED] = "overexposed",
        [WARNING_PANORAMA_SHAPE] = "panorama-shape",
        [WARNING_CLOSED_ROOM] = "closed-room",
        [WARNING_EMPTY_PICTURE] = "empty-picture",
        [WARNING_SHADOW_ATLAS] = "shadow-atlas",
        [WARNING_OVERLAPPING_UVS] = "overlapping-uvs",
        [WARNING_CACHE_FOLDER] = "cache-folder",
        [WARNING_INTEGRATOR] = "integrator",
    };
    return codes[kind];
}

// WARNING_KINDS if the `length` characters at `code` are no code.
static inline warning_kind warning_kind_of(const char *code, size_t length) {
    warning_kind kind = 0;
    while (kind < WARNING_KINDS &&
           !(strlen(warning_code(kind)) == length && memcmp(warning_code(kind), code, length) == 0)) {
        kind++;
    }
    return kind;
}

#endif
