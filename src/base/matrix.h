// Matrices as users write them: four rows of four, in double precision.
#ifndef BASE_MATRIX_H
#define BASE_MATRIX_H

#include "base/affine.h"
#include "base/error.h"

typedef struct matrix4 {
    double at[4][4]; // row, column
} matrix4;

// From 16 numbers, by rows.
matrix4 matrix4_of(const void *numbers);

// The errors give the cause alone, to follow the matrix's name: "is singular".
// An affine matrix has 0, 0, 0, 1 for its last row, and an inverse.
bool matrix4_check_affine(const matrix4 *matrix, tsr_error *error);

// A rigid one also turns without scaling, shearing or mirroring, to the digits that people type.
bool matrix4_check_rigid(const matrix4 *matrix, tsr_error *error);

matrix4 matrix4_rigid_inverse(const matrix4 *rigid);

// The upper three rows of one column.
vec3 matrix4_column(const matrix4 *matrix, int column);

affine affine_from_matrix4(const matrix4 *matrix);
matrix4 matrix4_from_affine(affine transform);

#endif
