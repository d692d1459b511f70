// One key's value: checked against its declaration, and stored.
#ifndef LOAD_SCENE_VALUES_H
#define LOAD_SCENE_VALUES_H

#include "load/scene/keys.h"

// A short piece of a message, returned by value.
typedef struct phrase {
    char text[256];
} phrase;

// "a, b or c", from the words whose bit is set in `mask`.
phrase words_join(const char *const *words, unsigned mask);

// What a key takes: "a number from 0 to 1".
phrase value_expectation(const key *declared);

bool value_read(const key *declared, const node *value, void *field, tsr_error *error);

// For the readers of special forms. value_refuse is false, and says what was expected.
bool value_refuse(const key *declared, const node *value, tsr_error *error);
bool value_number(const key *declared, const node *value, double *number, tsr_error *error);
bool value_integer(const key *declared, const node *value, int *integer, tsr_error *error);
bool value_choice(const key *declared, const node *value, int *index, tsr_error *error);
bool value_color(const key *declared, const node *value, void *color, tsr_error *error);

#endif
