// Usage: cloud TESSERA FOLDER
// The peak memory of the whole process, with defaults, over the number of points in a binary PLY file.
#include "base/hash.h"
#include "support/bench.h"

enum { POINTS = 5 * 1000 * 1000, MOST_BYTES_A_POINT = 40 };

// A hilly square, in no order.
static void write_cloud(const char *path, bool colored) {
    FILE *out = bench_open(path);
    fprintf(out,
            "ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty float x\nproperty float "
            "y\nproperty float z\n%send_header\n",
            POINTS, colored ? "property uchar red\nproperty uchar green\nproperty uchar blue\n" : "");
    for (uint64_t i = 0; i < POINTS; i++) {
        const float x = hash_to_unit(hash_pair(i, 0));
        const float z = hash_to_unit(hash_pair(i, 1));
        const float place[] = {x, 4 * x * (1 - x) * z * (1 - z) * (z - 0.3F), z};
        const uint8_t color[] = {(uint8_t)(255 * x), 128, (uint8_t)(255 * z)};
        fwrite(place, sizeof place, 1, out);
        fwrite(color, sizeof color, colored, out);
    }
    bench_close(out);
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: cloud TESSERA FOLDER\n", stderr);
        return 2;
    }
    const bench_text model = bench_format("%s/cloud.ply", arguments[2]);
    for (int colored = 0; colored < 2; colored++) {
        write_cloud(model.text, colored);
        const process_cost cost =
            RUN(arguments[1], "render", model.text, "-o", bench_format("%s/cloud.png", arguments[2]).text);
        bench_at_most(colored ? "bytes a point, 5 million with colours" : "bytes a point, 5 million",
                      cost.peak_bytes / POINTS, MOST_BYTES_A_POINT);
    }
    return remove(model.text) == 0 ? 0 : 2;
}
