#include "importer/three_ds.h"

#include "base/vector.h"
#include "importer/report.h"

#include <string.h>

enum {
    MAIN = 0x4d4d,
    EDITOR = 0x3d3d,
    OBJECT = 0x4000,
    HIDDEN = 0x4010,
    MESH = 0x4100,
    FACES = 0x4120,
    GROUPS = 0x4150
};
enum { UNKNOWN = 0xffff, HEAD_SIZE = 6, FACE_SIZE = 8 };

// Places in the file. An absent chunk is empty.
typedef struct extent {
    size_t start, end;
} extent;

typedef struct amendment {
    char *bytes, *marked;
    bool has_flat_faces;
} amendment;

static uint32_t number_at(const char *bytes, size_t size) {
    uint32_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

// The contents of the next chunk of this kind. The start is 0 if there is none.
static extent take_chunk(const char *bytes, extent *rest, uint32_t kind) {
    while (rest->start + HEAD_SIZE <= rest->end) {
        const size_t head = rest->start;
        const size_t size = number_at(bytes + head + 2, 4);
        if (size < HEAD_SIZE) {
            break;
        }
        rest->start = size < rest->end - head ? head + size : rest->end;
        if (number_at(bytes + head, 2) == kind) {
            return (extent){head + HEAD_SIZE, rest->start};
        }
    }
    return (extent){0, 0};
}

static extent find_chunk(const char *bytes, extent within, uint32_t kind) {
    return take_chunk(bytes, &within, kind);
}

// Without a list of groups, every face is in group 0.
static void amend_faces(amendment *job, extent faces) {
    const size_t count = faces.start + 2 <= faces.end ? number_at(job->bytes + faces.start, 2) : 0;
    const extent rest = {faces.start + 2 + count * FACE_SIZE, faces.end};
    if (rest.start > rest.end) {
        return;
    }
    const extent groups = find_chunk(job->bytes, rest, GROUPS);
    const size_t listed = (groups.end - groups.start) / sizeof(uint32_t);
    uint32_t used = 0;
    for (size_t face = 0; face < listed; face++) {
        used |= number_at(job->bytes + groups.start + face * sizeof used, sizeof used);
    }
    const uint32_t unused = ~used;
    for (size_t face = 0; face < count; face++) {
        char *group = face < listed ? job->bytes + groups.start + face * sizeof used : NULL;
        if (group && number_at(group, sizeof used) != 0) {
            continue;
        }
        if (group) {
            memcpy(group, &unused, sizeof unused);
        }
        memset(job->marked + faces.start + 2 + face * FACE_SIZE, 0, sizeof(uint16_t[3]));
        job->has_flat_faces = true;
    }
}

source_file three_ds_amend(const source_file *source) {
    char *bytes = source->bytes;
    if (source->size < HEAD_SIZE || number_at(bytes, 2) != MAIN) {
        return (source_file){0};
    }
    amendment job = {bytes, memcpy(importer_allocate(source->size, 1), bytes, source->size), false};
    extent objects = find_chunk(bytes, find_chunk(bytes, (extent){0, source->size}, MAIN), EDITOR);
    for (extent object; (object = take_chunk(bytes, &objects, OBJECT)).start;) {
        object.start += strlen(bytes + object.start) + 1; // its name
        const extent shape = find_chunk(bytes, object, MESH);
        if (shape.start && find_chunk(bytes, object, HIDDEN).start) {
            memcpy(bytes + shape.start - HEAD_SIZE, &(uint16_t){UNKNOWN}, sizeof(uint16_t));
            memcpy(job.marked + shape.start - HEAD_SIZE, &(uint16_t){UNKNOWN}, sizeof(uint16_t));
        } else {
            amend_faces(&job, find_chunk(bytes, shape, FACES));
        }
    }
    return (source_file){source->path, job.has_flat_faces ? job.marked : NULL, source->size};
}

static vec3 corner_of(const struct aiMesh *shape, unsigned face, int corner) {
    const struct aiVector3D at = shape->mVertices[shape->mFaces[face].mIndices[corner]];
    return (vec3){at.x, at.y, at.z};
}

static vec3 side_of(const struct aiMesh *shape, unsigned face, int corner) {
    return vec3_subtract(corner_of(shape, face, corner), corner_of(shape, face, 0));
}

void three_ds_flatten(const imported_scene *scene, const imported_scene *marked) {
    for (unsigned i = 0; i < scene->mNumMeshes && i < marked->mNumMeshes; i++) {
        const struct aiMesh *shape = scene->mMeshes[i];
        const struct aiMesh *twin = marked->mMeshes[i];
        for (unsigned face = 0; shape->mNormals && face < shape->mNumFaces && face < twin->mNumFaces;
             face++) {
            if (vec3_length(side_of(twin, face, 1)) > 0) {
                continue;
            }
            const vec3 normal = vec3_normalize(vec3_cross(side_of(shape, face, 1), side_of(shape, face, 2)));
            for (int corner = 0; corner < 3; corner++) {
                shape->mNormals[shape->mFaces[face].mIndices[corner]] =
                    (struct aiVector3D){normal.x, normal.y, normal.z};
            }
        }
    }
}
