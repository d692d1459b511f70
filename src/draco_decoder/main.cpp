// tessera-draco decodes Draco streams with libdraco, apart from the library, so that a crash or a hang is an
// ordinary error. load/formats/draco/protocol.h says what it reads and writes.
//
// Usage: tessera-draco SECONDS MEBIBYTES
#include "load/formats/draco/protocol.h"

extern "C" {
#include "base/platform/child.h"
}

#include <cstdio>
#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <new>
#include <vector>

namespace {

using words = std::vector<uint32_t>;

template <typename value_type> void append(words &reply, const value_type *values, size_t count) {
    const size_t start = reply.size();
    reply.resize(start + count * sizeof *values / sizeof(uint32_t));
    memcpy(&reply[start], values, count * sizeof *values);
}

draco_attribute_header describe(const draco::PointAttribute &attribute) {
    draco_attribute_header header = {};
    header.id = attribute.unique_id();
    header.components = attribute.num_components();
    header.encoding = draco::IsDataTypeIntegral(attribute.data_type()) ? DRACO_INTEGERS : DRACO_FLOATS;
    draco::AttributeQuantizationTransform quantization;
    draco::AttributeOctahedronTransform octahedron;
    if (quantization.InitFromAttribute(attribute)) {
        header.encoding = DRACO_QUANTIZED;
        header.bits = quantization.quantization_bits();
        header.range = quantization.range();
        std::copy_n(quantization.min_values().begin(), header.components, header.minimum);
    } else if (octahedron.InitFromAttribute(attribute)) {
        header.encoding = DRACO_OCTAHEDRAL;
        header.bits = octahedron.quantization_bits();
    }
    return header;
}

// Integers pass through 64 bits, so that signed and unsigned ones both keep their low 32.
template <typename read_type, typename written_type>
bool append_values(words &reply, const draco::PointAttribute &attribute, uint32_t point_count) {
    for (uint32_t point = 0; point < point_count; point++) {
        const draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex(point));
        read_type values[DRACO_MAX_COMPONENTS] = {};
        if (index.value() >= attribute.size() || !attribute.ConvertValue(index, values)) {
            return false;
        }
        for (int i = 0; i < attribute.num_components(); i++) {
            const auto value = static_cast<written_type>(values[i]);
            append(reply, &value, 1);
        }
    }
    return true;
}

bool append_attributes(words &reply, const draco::PointCloud &points, draco_mesh_header &mesh_header) {
    for (int i = 0; i < points.num_attributes(); i++) {
        const draco::PointAttribute &attribute = *points.attribute(i);
        if (attribute.num_components() > DRACO_MAX_COMPONENTS) {
            continue;
        }
        const draco_attribute_header header = describe(attribute);
        append(reply, &header, 1);
        mesh_header.attribute_count++;
        if (!(header.encoding == DRACO_FLOATS
                  ? append_values<float, float>(reply, attribute, points.num_points())
                  : append_values<int64_t, uint32_t>(reply, attribute, points.num_points()))) {
            return false;
        }
    }
    return true;
}

bool decode(const std::vector<char> &stream, draco_mesh_header &header, words &reply) {
    draco::DecoderBuffer buffer;
    buffer.Init(stream.data(), stream.size());
    draco::Decoder decoder;
    for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; type++) {
        decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
    }
    const auto kind = draco::Decoder::GetEncodedGeometryType(&buffer);
    draco::Mesh mesh; // of a point cloud, it has no faces
    if (!kind.ok() ||
        !(kind.value() == draco::TRIANGULAR_MESH
              ? decoder.DecodeBufferToGeometry(&buffer, &mesh)
              : decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud *>(&mesh)))
             .ok()) {
        return false;
    }
    header.point_count = mesh.num_points();
    header.face_count = mesh.num_faces();
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex &corner : mesh.face(face)) {
            reply.push_back(corner.value());
        }
    }
    return append_attributes(reply, mesh, header);
}

// Answers for the stream whose size has just been read.
bool serve(uint32_t size) {
    draco_mesh_header header = {};
    words reply;
    try {
        std::vector<char> stream(size);
        const bool done = fread(stream.data(), 1, size, stdin) == size && decode(stream, header, reply);
        header.status = done ? DRACO_DECODED : DRACO_DAMAGED;
    } catch (const std::bad_alloc &) {
        header.status = DRACO_OUT_OF_MEMORY;
    } catch (const std::exception &) {
        header.status = DRACO_DAMAGED;
    }
    fwrite(&header, sizeof header, 1, stdout);
    if (header.status == DRACO_DECODED && !reply.empty()) {
        fwrite(reply.data(), sizeof reply[0], reply.size(), stdout);
    }
    return fflush(stdout) == 0 && header.status == DRACO_DECODED;
}

} // namespace

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("tessera runs this program itself, as: tessera-draco SECONDS MEBIBYTES\n", stderr);
        return 2;
    }
    child_limit_self(arguments[1], arguments[2]);
    for (uint32_t size = 0; fread(&size, sizeof size, 1, stdin) == 1;) {
        if (!serve(size)) {
            return 2;
        }
    }
    return 0;
}
