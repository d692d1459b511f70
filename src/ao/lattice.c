#include "ao/lattice.h"

#include "base/dvector.h"

#include <string.h>

#define BORDER_INSET (1.0 / 32) // of a cell

lattice lattice_of(const occluder_tree *occluders, uint32_t instance_index) {
    const instance *placed = &occluders->world->instances[instance_index];
    const instance_bvh *place = &occluders->bvh->instances[instance_index];
    const box bounds = placed->mesh->bounds;
    const vec3 lengths = occluders->instances[instance_index].axis_lengths;
    const vec3 origin = place->world_from_object.origin;
    lattice grid = {.world_size = vec3_largest(vec3_multiply(box_size(bounds), lengths))};
    const dvec3 offset = affine_ddirection(&place->object_from_world, dvec3_from(origin));
    const double offsets[3] = {offset.x, offset.y, offset.z};
    for (int axis = 0; axis < 3; axis++) {
        grid.length[axis] = vec3_component(lengths, axis);
        const double length = grid.length[axis];
        grid.shift[axis] = offsets[axis] * length;
        grid.low[axis] = (float)((double)vec3_component(bounds.low, axis) * length + grid.shift[axis]);
        grid.high[axis] = (float)((double)vec3_component(bounds.high, axis) * length + grid.shift[axis]);
    }
    return grid;
}

float lattice_width(int level) {
    const uint32_t bits = (uint32_t)(127 - level) << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return LATTICE_UNIT * power;
}

double lattice_line(const lattice *grid, int axis, int level, int32_t index) {
    const double width = lattice_width(level);
    const double extent = (double)grid->high[axis] - (double)grid->low[axis];
    const double inset = BORDER_INSET * (extent < width ? extent : width);
    const double low = (double)grid->low[axis] + inset;
    const double high = (double)grid->high[axis] - inset;
    const double line = index == 0 ? inset : index * width;
    return ((line < low ? low : line > high ? high : line) - grid->shift[axis]) / (double)grid->length[axis];
}
