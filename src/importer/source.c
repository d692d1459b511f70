#include "importer/source.h"

#include "base/file.h"
#include "importer/report.h"

#include <math.h>
#include <string.h>

source_file source_read(const char *path) {
    arena memory = {0};
    file_contents contents;
    tsr_error error;
    if (!file_read(&memory, path, &contents, &error)) {
        importer_fail("%s", strstr(error.message, "out of memory") ? OUT_OF_MEMORY : error.message);
    }
    const source_file source = {
        path, memcpy(importer_allocate(contents.size, 1), contents.bytes, contents.size), contents.size};
    arena_free(&memory);
    return source;
}

char *source_find(const source_file *source, const char *from, const char *bytes, size_t size) {
    const char *end = source->bytes + source->size;
    for (char *at = source->bytes + (from - source->bytes); (at = memchr(at, bytes[0], (size_t)(end - at)));
         at++) {
        if ((size_t)(end - at) >= size && memcmp(at, bytes, size) == 0) {
            return at;
        }
    }
    return NULL;
}

static struct aiMetadataEntry find_entry(const struct aiMetadata *data, const char *key) {
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (strcmp(data->mKeys[i].data, key) == 0 && data->mValues[i].mData) {
            return data->mValues[i];
        }
    }
    return (struct aiMetadataEntry){AI_META_MAX, NULL};
}

double metadata_or(const struct aiMetadata *data, const char *key, double fallback) {
    const struct aiMetadataEntry entry = find_entry(data, key);
    switch (entry.mData ? entry.mType : AI_META_MAX) {
    case AI_BOOL:
        return *(const bool *)entry.mData;
    case AI_INT32:
        return *(const int32_t *)entry.mData;
    case AI_FLOAT:
        return (double)*(const float *)entry.mData;
    case AI_DOUBLE:
        return *(const double *)entry.mData;
    default:
        return fallback;
    }
}

static bool mentions(const imported_scene *scene, const char *key, const char *word) {
    const struct aiMetadataEntry entry = find_entry(scene->mMetaData, key);
    return entry.mType == AI_AISTRING && strstr(((const struct aiString *)entry.mData)->data, word);
}

static bool is_format(const imported_scene *scene, const char *name) {
    return mentions(scene, "SourceAsset_Format", name);
}

static bool is_made_by(const imported_scene *scene, const char *program) {
    return mentions(scene, "SourceAsset_Generator", program) || mentions(scene, "generator", program);
}

// assimp checks the attribute and then forgets it. A zipped file keeps it from us.
static double amf_unit(const source_file *source) {
    static const struct {
        const char *name;
        double meters;
    } UNITS[] = {{"millimeter", 1e-3}, {"micron", 1e-6}, {"inch", 0.0254}, {"feet", 0.3048}, {"meter", 1}};
    const char *root = SOURCE_FIND(source, source->bytes, "<amf");
    const char *unit = root ? SOURCE_FIND(source, root, "unit") : NULL;
    if (!unit || unit > root + strcspn(root, ">")) {
        return root ? 1e-3 : 0;
    }
    unit += strlen("unit");
    unit += strspn(unit, " =\"'");
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (strncmp(unit, UNITS[i].name, strlen(UNITS[i].name)) == 0) {
            return UNITS[i].meters;
        }
    }
    return 0;
}

// An FBX file counts in centimetres times a factor, by which newer assimps scale the root. assimp converts
// COLLADA and IFC.
static double unit_of(const source_file *source, const imported_scene *scene) {
    if (is_format(scene, "FBX")) {
        const struct aiMatrix4x4 root = scene->mRootNode->mTransformation;
        const double applied = sqrt((double)(root.a1 * root.a1 + root.b1 * root.b1 + root.c1 * root.c1));
        return metadata_or(scene->mMetaData, "UnitScaleFactor", 1) / 100 / applied;
    }
    if (is_format(scene, "AMF")) {
        return amf_unit(source);
    }
    return is_format(scene, "Collada") || is_format(scene, "IFC") || is_format(scene, "X3D") ||
           is_format(scene, "glTF");
}

// Programs that light in linear colour write it so. The rest write what their screens showed.
source_traits source_traits_of(const source_file *source, const imported_scene *scene) {
    source_traits traits = {.is_fbx = is_format(scene, "FBX"),
                            .is_3ds = is_format(scene, "3DS"),
                            .is_from_blender = is_made_by(scene, "Blender"),
                            .meters_per_unit = unit_of(source, scene)};
    traits.has_srgb_materials = traits.is_3ds || is_format(scene, "AMF") || is_format(scene, "IFC") ||
                                (is_format(scene, "X3D") && !traits.is_from_blender) ||
                                is_made_by(scene, "SketchUp");
    return traits;
}
