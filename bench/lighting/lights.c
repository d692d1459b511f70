#include "lighting/lighting.h"
#include "support/crowd.h"
#include "support/turns.h"

void compare_light_counts(tsr_context *context, const char *folder) {
    const double range = 1.5;
    const bench_pair ms =
        bench_two(context, (bench_input){crowd_file(folder, (crowd){96, 4, range}).text, NULL},
                  (bench_input){crowd_file(folder, (crowd){96, 256, range}).text, NULL}, ROUNDS);
    printf("point lights of range %g in a view 17 wide: 4 take %.1f ms, and 256 take %.1f ms\n", range,
           ms.first, ms.second);
    bench_at_most("256 lights' time over 4 lights'", ms.second / ms.first, 3);
}

void compare_forward_shading(tsr_context *context, const char *folder) {
    printf("%7s %7s %12s %12s\n", "meshes", "lights", "deferred ms", "forward ms");
    for (int meshes = 24; meshes <= 384; meshes *= 4) {
        for (int lights = 4; lights <= 64; lights *= 4) {
            const bench_text path = crowd_file(folder, (crowd){meshes, lights, 0});
            const bench_pair ms = bench_two(context, (bench_input){path.text, NULL},
                                            (bench_input){path.text, OVERRIDES("image.shading=forward")}, 2);
            printf("%7d %7d %12.1f %12.1f\n", meshes, lights, ms.first, ms.second);
        }
    }
}
