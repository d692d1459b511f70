// The materials of an OBJ file: the names that it uses, and the MTL files that define them.
#ifndef LOAD_FORMATS_MTL_H
#define LOAD_FORMATS_MTL_H

#include "load/formats/draft.h"
#include "load/formats/scan.h"

typedef enum mtl_term {
    MTL_KA,
    MTL_KD,
    MTL_KS,
    MTL_KE,
    MTL_NS,
    MTL_D,
    MTL_TR,
    MTL_ILLUM,
    MTL_PR,
    MTL_PM,
    MTL_TF, // from here on, a term in a form that we do not know is passed over
    MTL_NI,
    MTL_PC,
    MTL_PCR,
    MTL_PS,
    MTL_ANISO,
    MTL_ANISOR,
    MTL_TERM_COUNT
} mtl_term;

typedef struct mtl_map {
    const char *path; // NULL: none
    uv_transform transform;
    texture_options options;
    bool has_channel;
    float strength;
    map_guess guess;
} mtl_map;

// A material as its file has it. A term of one number has it in all three components.
typedef struct mtl_entry {
    const char *name;
    bool defined, from_blender;
    bool has[MTL_TERM_COUNT];
    vec3 terms[MTL_TERM_COUNT];
    mtl_map maps[MAP_COUNT];
} mtl_entry;

typedef struct mtl_library {
    model_draft *draft;
    ARRAY(mtl_entry) entries; // those in use; the first is for faces that name none
    struct json_t *places;    // each name's index
    ARRAY(const char *) paths;
    bool has_usemtl;
} mtl_library;

bool mtl_start(mtl_library *library, model_draft *draft);
void mtl_free(mtl_library *library);

// The two statements of the OBJ file: usemtl and mtllib.
bool mtl_use(mtl_library *library, span name, uint32_t *index);
bool mtl_add_files(mtl_library *library, span names);

// Reads the files into the entries. With no `usemtl`, a lone material goes into the first.
bool mtl_read_files(mtl_library *library);

#endif
