#include "support/real_models.h"

real_model real_model_at(const char *assets, int index) {
    static const struct {
        const char *name, *file;
    } models[REAL_MODELS] = {
        {"FlightHelmet", "gltf/FlightHelmet/FlightHelmet.gltf"},
        {"WaterBottle", "gltf/WaterBottle/WaterBottle.gltf"},
        {"GlamVelvetSofa", "gltf/GlamVelvetSofa/GlamVelvetSofa.gltf"},
        {"Fox", "gltf/Fox/Fox.gltf"},
        {"MetalRoughSpheres", "gltf/MetalRoughSpheresNoTextures/MetalRoughSpheresNoTextures.gltf"},
        {"the bunny", "ply/stanford-bunny/bun_zipper.ply"},
        {"Spot", "obj/spot/spot_triangulated.obj"},
        {"the spider", "obj/spider/spider.obj"},
        {"regr01", "obj/regr01/regr01.obj"},
        {"featuretype", "stl/featuretype/featuretype.STL"},
    };
    return (real_model){models[index].name, bench_format("%s/%s", assets, models[index].file)};
}
