// glTF and GLB files, with their skins and animations.
#include "fuzz/harness.h"

void fuzz(file_contents input) {
    fuzz_model(input.size > 0 && input.bytes[0] == 'g' ? "input.glb" : "input.gltf", input);
}
