// Interpolating a field's receivers at the points of a query.
#ifndef AO_FIELD_SIMD_H
#define AO_FIELD_SIMD_H

#include "ao/field.h"
#include "base/wide_vector.h"

// Returns the open share, and fills in the field's channels.
wide_float KERNEL(field_sample)(field *receivers, int worker, const ao_query *query, wide_float *channels);

WIDE_INLINE wide_vec3 load_lanes(const float rows[3][MAX_LANES]) {
    return (wide_vec3){wide_load(rows[0]), wide_load(rows[1]), wide_load(rows[2])};
}

#endif
