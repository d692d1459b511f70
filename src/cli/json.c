#include "cli/json.h"

#include "cli/command.h"

#include <string.h>

json_t *json_from_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    char *plain = string || !text ? NULL : strdup(text);
    if (plain) {
        for (char *at = plain; *at; at++) {
            if (*at & 0x80) {
                *at = '?';
            }
        }
        string = json_string(plain);
        free(plain);
    }
    return string;
}

static json_t *matrix_json(const void *numbers) {
    double rows[4][4];
    memcpy(rows, numbers, sizeof rows);
    json_t *list = json_array();
    for (int i = 0; list && i < 4; i++) {
        if (json_array_append_new(list,
                                  json_pack("[ffff]", rows[i][0], rows[i][1], rows[i][2], rows[i][3])) != 0) {
            json_decref(list);
            list = NULL;
        }
    }
    return list;
}

json_t *json_from_camera(const tsr_camera *camera) {
    double view[4][4];
    double projection[4][4];
    tsr_camera_view_matrix(camera, view);
    tsr_camera_projection_matrix(camera, projection);
    return json_pack("{ss s{sf sf sf sf} sf so so so so}", "projection",
                     camera->orthographic ? "orthographic" : "perspective", "intrinsics", "fx", camera->fx,
                     "fy", camera->fy, "cx", camera->cx, "cy", camera->cy, "near", camera->near, "far",
                     camera->far != 0 ? json_real(camera->far) : json_null(), "pose",
                     matrix_json(camera->pose), "view_matrix", matrix_json(view), "projection_matrix",
                     matrix_json(projection));
}

bool json_write(json_t *document, const char *path, tsr_error *error) {
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(8));
    json_decref(document);
    if (!text) {
        return command_fail(error, "out of memory");
    }
    const size_t length = strlen(text);
    bool done = true;
    if (strcmp(path, "-") == 0) {
        puts(text);
    } else {
        text[length] = '\n';
        done = tsr_write_file(path, text, length + 1, error);
    }
    free(text);
    return done;
}
