// JSON that commands write.
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "tessera.h"

#include <jansson.h>

// A string, or null for NULL. In text that is not UTF-8, as a path may be, '?' replaces bytes beyond ASCII.
json_t *json_from_text(const char *text);

// Its intrinsics, clip planes and matrices.
json_t *json_from_camera(const tsr_camera *camera);

// Takes `document`, which is NULL if building it ran out of memory. The path "-" is standard output.
bool json_write(json_t *document, const char *path, tsr_error *error);

#endif
