#include "load/scene/matrix_keys.h"

#include "base/quaternion.h"
#include "load/scene/values.h"

static bool read_four(const key *declared, const node *list, double numbers[4], tsr_error *error) {
    for (size_t i = 0; i < 4; i++) {
        if (!value_number(declared, &list->items[i], &numbers[i], error)) {
            return false;
        }
    }
    return true;
}

static bool is_list_of_four(const node *value) {
    return value->kind == NODE_LIST && value->count == 4;
}

static bool read_matrix(const key *declared, const node *value, void *field, tsr_error *error) {
    matrix4 *matrix = field;
    if (!is_list_of_four(value)) {
        return value_refuse(declared, value, error);
    }
    for (size_t row = 0; row < 4; row++) {
        const node *numbers = &value->items[row];
        if (!is_list_of_four(numbers)) {
            return FAIL_AT(numbers, error, "'%s' must be four rows of four numbers, but its row %zu has %u",
                           declared->name, row + 1, numbers->kind == NODE_SCALAR ? 1 : numbers->count);
        }
        if (!read_four(declared, numbers, matrix->at[row], error)) {
            return false;
        }
    }
    return true;
}

static bool read_double(const key *declared, const node *value, void *field, tsr_error *error) {
    return value_number(declared, value, field, error);
}

static bool read_quaternion(const key *declared, const node *value, void *field, tsr_error *error) {
    double q[4] = {0};
    if (!(is_list_of_four(value) ? read_four(declared, value, q, error)
                                 : value_refuse(declared, value, error))) {
        return false;
    }
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length < SCENE_MIN_POSITIVE) {
        return FAIL_AT(value, error, "'%s' has zero length, so it is no rotation; [0, 0, 0, 1] turns nothing",
                       declared->name);
    }
    *(quaternion *)field = (quaternion){(float)(q[0] / length), (float)(q[1] / length),
                                        (float)(q[2] / length), (float)(q[3] / length)};
    return true;
}

#define FOUR(items) "{\"type\": \"array\", \"minItems\": 4, \"maxItems\": 4, \"items\": " items "}"
#define NUMBER "{\"type\": \"number\"}"

const key_form matrix_form = {"four rows of four numbers", FOUR(FOUR(NUMBER)), read_matrix};
const key_form double_form = {"a number", NUMBER, read_double};
const key_form quaternion_form = {"a list of four numbers, [x, y, z, w]", FOUR(NUMBER), read_quaternion};

bool keys_check_exclusive(const node *given, const char *name, const char *const *others, tsr_error *error) {
    for (size_t i = 0; node_find(given, name) && others[i]; i++) {
        const node *other = node_find(given, others[i]);
        if (other) {
            return FAIL_AT(other, error, "'%s' contradicts '%s', which settles it already; give only one",
                           others[i], name);
        }
    }
    return true;
}
