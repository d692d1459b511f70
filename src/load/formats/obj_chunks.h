// Wavefront OBJ, read in two parallel passes over chunks of lines. The first counts, which tells each chunk
// where its items go and what a negative index means there; the second parses straight into place.
#ifndef LOAD_FORMATS_OBJ_CHUNKS_H
#define LOAD_FORMATS_OBJ_CHUNKS_H

#include "load/formats/non_finite.h"
#include "load/formats/scan.h"

typedef struct obj_counts {
    size_t positions, uvs, normals, faces, corners, line_ends, points;
} obj_counts;

// A statement that has to be followed in the file's order, or warned of.
typedef struct obj_note {
    span line;
    uint32_t material; // in force after it
} obj_note;

typedef struct obj_chunk {
    span text;
    obj_counts own, before;
    ARRAY(obj_note) notes;
    span last_smoothing;          // the group of its last `s`; NULL if it has none
    uint32_t material, smoothing; // in force where it starts
    bool has_colors;
} obj_chunk;

typedef struct obj_file {
    text_file text;
    obj_chunk *chunks;
    size_t chunk_count;
    obj_counts total;
    raw_mesh raw; // a colour whose alpha is 0 was not given
    dvec3 origin; // taken from each position
    loose_vertices lines, points;
} obj_file;

// The two passes, as pool tasks over an obj_file's chunks.
bool obj_count_chunk(void *job, size_t index, int worker, tsr_error *error);
bool obj_parse_chunk(void *job, size_t index, int worker, tsr_error *error);

uint32_t obj_smoothing_group(span name);

#endif
