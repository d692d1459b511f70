// Keys whose value is a matrix, or numbers that keep double precision.
#ifndef LOAD_SCENE_MATRIX_KEYS_H
#define LOAD_SCENE_MATRIX_KEYS_H

#include "base/matrix.h"
#include "load/scene/keys.h"

extern const key_form matrix_form;     // fills a matrix4
extern const key_form double_form;     // fills a double
extern const key_form quaternion_form; // fills a unit quaternion

// Fails if `given` has the key `name` and any of `others`, which end with NULL.
bool keys_check_exclusive(const node *given, const char *name, const char *const *others, tsr_error *error);
#define OTHER_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
