#include "shade/environment.simd.h"

#include "base/wide_groups.h"
#include "shade/environment_panorama.simd.h"

// The direction's place on the unfolded octahedron, from 0 to 1.
WIDE_INLINE wide_vec2 unfold(wide_vec3 direction) {
    const wide_float scale = 1.0F / (wide_abs(direction.x) + wide_abs(direction.y) + wide_abs(direction.z));
    const wide_float x = direction.x * scale;
    const wide_float z = direction.z * scale;
    const wide_mask below = wide_is_negative(direction.y);
    return (wide_vec2){
        wide_saturate(0.5F + 0.5F * wide_select(below, with_sign_of(1.0F - wide_abs(z), x), x)),
        wide_saturate(0.5F + 0.5F * wide_select(below, with_sign_of(1.0F - wide_abs(x), z), z))};
}

WIDE_INLINE wide_vec3 look_up(const vec3 *texels, wide_int start, wide_int side, wide_vec2 place) {
    const wide_float x = place.x * wide_from_int(side - 1);
    const wide_float y = place.y * wide_from_int(side - 1);
    const wide_int column = wide_int_min(wide_floor_int(x), side - 2);
    const wide_int row = wide_int_min(wide_floor_int(y), side - 2);
    const wide_int above = start + row * side + column;
    const wide_float across = x - wide_from_int(column);
    const lane_groups groups = lane_groups_of(above);
    wide_vec3 rows[2];
    for (int i = 0; i < 2; i++) {
        const wide_int left = above + side * i;
        rows[i] = wide3_lerp(wide3_gather_in_groups(&groups, texels, left),
                             wide3_gather_in_groups(&groups, texels, left + 1), across);
    }
    return wide3_lerp(rows[0], rows[1], y - wide_from_int(row));
}

wide_vec3 KERNEL(environment_diffuse)(const environment_map *map, const wide_vec3 *normal) {
    const int last = ENVIRONMENT_LEVELS - 1;
    return look_up(map->texels, wide_int_splat(map->level_start[last]), wide_int_splat(map->level_side[last]),
                   unfold(*normal));
}

wide_vec3 KERNEL(environment_specular)(const environment_map *map, const wide_vec3 *direction,
                                       wide_float roughness) {
    const wide_float level = wide_saturate(roughness) * (float)(ENVIRONMENT_LEVELS - 1);
    const wide_int sharper = wide_int_min(wide_floor_int(level), wide_int_splat(ENVIRONMENT_LEVELS - 2));
    const wide_vec2 place = unfold(*direction);
    wide_vec3 levels[2];
    for (int i = 0; i < 2; i++) {
        levels[i] = look_up(map->texels, wide_look_up(map->level_start, ENVIRONMENT_LEVELS, sharper + i),
                            wide_look_up(map->level_side, ENVIRONMENT_LEVELS, sharper + i), place);
    }
    return wide3_lerp(levels[0], levels[1], level - wide_from_int(sharper));
}

wide_vec3 KERNEL(environment_background)(const environment_map *map, const wide_vec3 *direction) {
    return panorama_lookup(&map->background, *direction);
}
