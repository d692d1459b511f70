#include "raster/samples.h"

const sample_pattern *sample_pattern_for(int count) {
    static const sample_pattern patterns[] = {
        {1, 0, {0}, {0}},
        {4, 6, {-2, 6, -6, 2}, {-6, -2, 2, 6}},
        {8, 7, {1, -1, 5, -3, -5, -7, 3, 7}, {-3, 3, 1, -5, 5, -1, 7, -7}},
        {16,
         8,
         {1, -1, -3, 4, -5, 2, 5, 3, -2, 0, -4, -6, -8, 7, 6, -7},
         {1, -3, 2, -1, -2, 5, 3, -5, 6, -7, -6, 4, 0, -4, 7, -8}},
    };
    return &patterns[(count >= 4) + (count >= 8) + (count >= 16)];
}
