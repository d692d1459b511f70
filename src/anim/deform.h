// Moving a mesh's vertices: by morph targets, and then by a skin.
#ifndef ANIM_DEFORM_H
#define ANIM_DEFORM_H

#include "base/context.h"
#include "scene/actor.h"

typedef struct deformation {
    const rig_part *part;
    const float *weights; // all of the model's
    const affine *model_from_node;
    skinning_method skinning;
} deformation;

// A mesh with its own positions, normals, tangents and bounds. A skinned one is in the model's space.
const mesh *mesh_deform(const tsr_context *context, arena *memory, const deformation *how, tsr_error *error);

#endif
