// The JSON pointers of KHR_animation_pointer, taken apart.
#ifndef LOAD_FORMATS_GLTF_POINTER_PATH_H
#define LOAD_FORMATS_GLTF_POINTER_PATH_H

#include "load/formats/gltf/fields.h"
#include "load/formats/scan.h"

#define GLTF_POINTER "KHR_animation_pointer"
#define GLTF_VISIBLE_PATH "/extensions/KHR_node_visibility/visible"

// If `pointer` is `prefix` and then an index, gives that and returns what follows; otherwise NULL.
static inline const char *gltf_pointer_index(const char *pointer, const char *prefix, size_t *index) {
    if (!pointer || strncmp(pointer, prefix, strlen(prefix)) != 0) {
        return NULL;
    }
    const char *at = pointer + strlen(prefix);
    *index = 0;
    for (int digits = 0; scan_is_digit(*at) && digits < 9; digits++) {
        *index = 10 * *index + (size_t)(*at++ - '0');
    }
    return at > pointer + strlen(prefix) ? at : NULL;
}

#endif
