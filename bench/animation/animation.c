// The cost of moving pictures: a turntable, which keeps its AO, and a walking figure, which cannot.
#include "support/terrain.h"

enum { FRAMES = 120, MOST_SECONDS = 15, BUNNY_TRIANGLES = 69451 };

int main(int count, char **arguments) {
    if (count != 3 && count != 4) {
        fputs("usage: animation TESSERA FOLDER [BUNNY]\n", stderr);
        return 2;
    }
    const char *tessera = arguments[1];
    const bench_text model =
        count == 4 ? bench_format("%s", arguments[3]) : terrain_file(arguments[2], BUNNY_TRIANGLES);
    const bench_text frames = bench_format("%s/turntable/####.png", arguments[2]);
    const bench_text range = bench_format("0-%d", FRAMES - 1);

    const process_cost one = RUN(tessera, "render", model.text, "--threads", "2", "--turntable", "--frames",
                                 "0-0", "-o", frames.text);
    const process_cost all = RUN(tessera, "render", model.text, "--threads", "2", "--turntable", "--frames",
                                 range.text, "-o", frames.text);
    bench_at_most(bench_format("seconds for a turntable of %s, %d frames at 720p on 2 threads",
                               count == 4 ? "the bunny" : "hills in place of the bunny (no ASSETS)", FRAMES)
                      .text,
                  all.ms / 1000, MOST_SECONDS);
    printf("its first frame alone takes %.0f ms, and each later one %.0f ms\n", one.ms,
           (all.ms - one.ms) / (FRAMES - 1));

    const process_cost walk = RUN(tessera, "render", "scenes/models/figure.gltf", "--threads", "2",
                                  "--frames", "0-23", "-o", frames.text);
    printf("a frame of the walking figure, with new AO and shadows, takes %.0f ms\n", walk.ms / 24);
    return 0;
}
