#include "base/matrix.h"

#include <string.h>

#define RIGID_TOLERANCE 2e-3 // three decimals pass

matrix4 matrix4_of(const void *numbers) {
    matrix4 matrix;
    memcpy(matrix.at, numbers, sizeof matrix.at);
    return matrix;
}

static double column_dot(const matrix4 *matrix, int a, int b) {
    const double(*at)[4] = matrix->at;
    return at[0][a] * at[0][b] + at[1][a] * at[1][b] + at[2][a] * at[2][b];
}

static double determinant(const matrix4 *matrix) {
    const double(*at)[4] = matrix->at;
    return at[0][0] * (at[1][1] * at[2][2] - at[1][2] * at[2][1]) -
           at[0][1] * (at[1][0] * at[2][2] - at[1][2] * at[2][0]) +
           at[0][2] * (at[1][0] * at[2][1] - at[1][1] * at[2][0]);
}

bool matrix4_check_affine(const matrix4 *matrix, tsr_error *error) {
    const double(*at)[4] = matrix->at;
    for (int i = 0; i < 16; i++) {
        if (!(fabs(at[i / 4][i % 4]) <= (double)FLT_MAX)) {
            return FAIL(error, "is not finite in row %d, column %d", i / 4 + 1, i % 4 + 1);
        }
    }
    // A matrix that was inverted numerically has rounding here.
    if (fabs(at[3][0]) + fabs(at[3][1]) + fabs(at[3][2]) + fabs(at[3][3] - 1) > 1e-5) {
        const bool transposed = at[0][3] == 0 && at[1][3] == 0 && at[2][3] == 0 && at[3][3] == 1;
        return FAIL(error, "must have [0, 0, 0, 1] for its last row, but has [%g, %g, %g, %g]%s", at[3][0],
                    at[3][1], at[3][2], at[3][3],
                    transposed ? "; it looks transposed, so write it by rows" : "");
    }
    const double box_volume =
        sqrt(column_dot(matrix, 0, 0) * column_dot(matrix, 1, 1) * column_dot(matrix, 2, 2));
    return fabs(determinant(matrix)) > 1e-7 * box_volume || FAIL(error, "is singular: it flattens space");
}

bool matrix4_check_rigid(const matrix4 *matrix, tsr_error *error) {
    if (!matrix4_check_affine(matrix, error)) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double length = sqrt(column_dot(matrix, axis, axis));
        if (fabs(length - 1) > RIGID_TOLERANCE) {
            return FAIL(error, "is not rigid: it scales its %c axis by %g", "XYZ"[axis], length);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(column_dot(matrix, axis, (axis + 1) % 3)) > RIGID_TOLERANCE) {
            return FAIL(error, "is not rigid: its %c and %c axes are not at right angles", "XYZ"[axis],
                        "YZX"[axis]);
        }
    }
    return determinant(matrix) > 0 || FAIL(error, "is not rigid: it mirrors");
}

matrix4 matrix4_rigid_inverse(const matrix4 *rigid) {
    matrix4 inverse = {.at[3][3] = 1};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse.at[row][column] = rigid->at[column][row];
        }
        inverse.at[row][3] = 0 - column_dot(rigid, row, 3);
    }
    return inverse;
}

vec3 matrix4_column(const matrix4 *matrix, int column) {
    return (vec3){(float)matrix->at[0][column], (float)matrix->at[1][column], (float)matrix->at[2][column]};
}

affine affine_from_matrix4(const matrix4 *matrix) {
    return (affine){matrix4_column(matrix, 0), matrix4_column(matrix, 1), matrix4_column(matrix, 2),
                    matrix4_column(matrix, 3)};
}

matrix4 matrix4_from_affine(affine transform) {
    const vec3 columns[4] = {transform.x, transform.y, transform.z, transform.origin};
    matrix4 matrix = {.at[3][3] = 1};
    for (int i = 0; i < 12; i++) {
        matrix.at[i / 4][i % 4] = (double)vec3_component(columns[i % 4], i / 4) + 0.0; // never -0
    }
    return matrix;
}
