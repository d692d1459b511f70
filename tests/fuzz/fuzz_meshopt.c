// meshopt's streams. Four bytes come first: the stride in words less 1, the filter, and the count.
#include "fuzz/harness.h"
#include "load/formats/bytes.h"
#include "load/formats/meshopt/meshopt.h"

#include <stdlib.h>

enum { HEADER_SIZE = 4, MOST_ELEMENTS = 1024 };

void fuzz(file_contents input) {
    if (input.size < HEADER_SIZE) {
        return;
    }
    const file_contents encoded = {input.bytes + HEADER_SIZE, input.size - HEADER_SIZE};
    const size_t stride = 4 * ((size_t)(uint8_t)input.bytes[0] % (MESHOPT_MAX_STRIDE / 4) + 1);
    const meshopt_filter filter = (meshopt_filter)((uint8_t)input.bytes[1] % (MESHOPT_COLOR + 1));
    const size_t count = bytes_uint16(input.bytes + 2, false) % MOST_ELEMENTS + 1;
    const meshopt_elements attributes = {calloc(count, stride), count, stride};
    if (!attributes.bytes) {
        return;
    }
    meshopt_decode_attributes(encoded, attributes);
    if (meshopt_filter_fits(filter, stride)) {
        meshopt_apply_filter(filter, attributes);
    }
    const size_t index_size = stride > 4 ? 2 : 4;
    meshopt_decode_triangles(encoded, (meshopt_elements){attributes.bytes, count - count % 3, index_size});
    meshopt_decode_indices(encoded, (meshopt_elements){attributes.bytes, count, index_size});
    free(attributes.bytes);
}
