// Interpolating a field's receivers at the points of a query.
#ifndef AO_FIELD_SIMD_H
#define AO_FIELD_SIMD_H

#include "ao/field.h"
#include "base/wide_vector.h"

// Returns the open share, and fills in the field's channels.
wide_float KERNEL(field_sample)(field *receivers, int worker, const ao_query *query, wide_float *channels);

#endif
