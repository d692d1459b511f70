#include "lighting/lighting.h"

int main(int count, char **arguments) {
    const char *folder = count > 1 ? arguments[1] : ".";
    tsr_context *context = bench_context(0, NULL);
    compare_light_counts(context, folder);
    compare_forward_shading(context, folder);
    time_shadowed_sun(context, folder);
    compare_shadow_methods(context, count > 2 ? arguments[2] : NULL);
    compare_relief_modes(context);
    tsr_context_free(context);
    return 0;
}
