// The specification allows a filter's result to be one code off. These follow its formulas operation by
// operation, and so give the same codes on every machine.
#include "load/formats/meshopt/meshopt.h"

#include "base/vector.h"
#include "load/formats/bytes.h"

// An element of four components, of one or two bytes each.
typedef struct quad {
    uint8_t *bytes;
    bool narrow;
} quad;

static int unsigned_component(quad element, int index) {
    return element.narrow ? element.bytes[index]
                          : bytes_uint16((const char *)element.bytes + 2 * index, false);
}

static int signed_component(quad element, int index) {
    const int value = unsigned_component(element, index);
    return element.narrow ? (int8_t)value : (int16_t)value;
}

// Rounds halves away from zero.
static void store_component(quad element, int index, float value) {
    const int size = floor_to_int(min_float(fabsf(value), UINT16_MAX) + 0.5F);
    const uint16_t code = (uint16_t)(value < 0 ? -size : size);
    if (element.narrow) {
        element.bytes[index] = (uint8_t)code;
    } else {
        memcpy(element.bytes + 2 * index, &code, sizeof code);
    }
}

static void decode_octahedral(quad element) {
    const float one = (float)max_int(signed_component(element, 2), 1);
    const float x = (float)signed_component(element, 0) / one;
    const float y = (float)signed_component(element, 1) / one;
    const float z = 1 - fabsf(x) - fabsf(y);
    const float fold = min_float(z, 0);
    const vec3 direction = {x - copysignf(fold, x), y - copysignf(fold, y), z};
    const float length = vec3_length(direction);
    for (int axis = 0; axis < 3; axis++) {
        store_component(element, axis,
                        vec3_component(direction, axis) / length * (element.narrow ? INT8_MAX : INT16_MAX));
    }
}

static void decode_quaternion(quad element) {
    const int last = signed_component(element, 3);
    float components[4];
    float rest = 1;
    for (int i = 1; i < 4; i++) {
        components[i] = (float)signed_component(element, i - 1) / (float)(last | 3) * sqrtf(0.5F);
        rest -= components[i] * components[i];
    }
    components[0] = sqrtf(max_float(rest, 0)); // the largest, whose place is in the last two bits
    for (int i = 0; i < 4; i++) {
        store_component(element, (last + i) & 3, components[i] * INT16_MAX);
    }
}

// From YCoCg. The highest bit that is set in alpha gives the precision.
static void decode_color(quad element) {
    const int marked_alpha = unsigned_component(element, 3);
    const int largest = (int)(UINT32_MAX >> __builtin_clz((unsigned)marked_alpha | 1));
    const int alpha = marked_alpha & largest >> 1;
    const int luma = unsigned_component(element, 0);
    const int orange = signed_component(element, 1);
    const int green = signed_component(element, 2);
    const int values[] = {luma + orange - green, luma + green, luma - orange - green,
                          alpha << 1 | (alpha & 1)};
    const float scale = (float)(element.narrow ? UINT8_MAX : UINT16_MAX) / (float)largest;
    for (int i = 0; i < 4; i++) {
        store_component(element, i, (float)values[i] * scale);
    }
}

// A signed mantissa of 24 bits, and above it a signed exponent, which is valid from -100 to 100.
static void decode_exponential(uint8_t *bytes) {
    const uint32_t word = bytes_uint32((const char *)bytes, false);
    const int32_t mantissa = (int32_t)(word & 0x7fffff) - (int32_t)(word & 0x800000);
    const uint32_t power_bits = (uint32_t)(max_int((int8_t)bytes[3], -126) + 127) << 23;
    float power;
    memcpy(&power, &power_bits, sizeof power);
    const float value = (float)mantissa * power;
    memcpy(bytes, &value, sizeof value);
}

bool meshopt_filter_fits(meshopt_filter filter, size_t stride) {
    return filter == MESHOPT_UNFILTERED || filter == MESHOPT_EXPONENTIAL || stride == 8 ||
           (stride == 4 && filter != MESHOPT_QUATERNION);
}

void meshopt_apply_filter(meshopt_filter filter, meshopt_elements elements) {
    const size_t step = filter == MESHOPT_EXPONENTIAL ? sizeof(float) : elements.stride;
    for (size_t at = 0; filter != MESHOPT_UNFILTERED && at < elements.count * elements.stride; at += step) {
        const quad element = {elements.bytes + at, elements.stride == 4};
        if (filter == MESHOPT_OCTAHEDRAL) {
            decode_octahedral(element);
        } else if (filter == MESHOPT_QUATERNION) {
            decode_quaternion(element);
        } else if (filter == MESHOPT_COLOR) {
            decode_color(element);
        } else {
            decode_exponential(element.bytes);
        }
    }
}
