/* draco FILE: decodes with libdraco each stream of a file, in which a uint64_t gives the size of the next. */
#include "host/formats/common/draco_answer.h"
#include "readers/reader.h"

#include <draco/compression/decode.h>
#include <fstream>

template <typename Stored, typename Sent>
static void put_attribute(const draco::PointAttribute &attribute, uint32_t points) {
    const bool is_integer = std::numeric_limits<Stored>::is_integer;
    const draco_layout layout = {attribute.unique_id(),
                                 uint32_t(attribute.attribute_type()),
                                 uint32_t(attribute.num_components()),
                                 sizeof(Sent),
                                 attribute.normalized(),
                                 is_integer ? float(std::numeric_limits<Stored>::max()) : 1};
    put(&layout, sizeof layout, 1);
    std::vector<Stored> stored(layout.components);
    std::vector<Sent> sent;
    sent.reserve(size_t(points) * layout.components);
    for (draco::PointIndex point(0); point < points; ++point) {
        if (attribute.mapped_index(point).value() >= attribute.size())
            fail("it is damaged (a point has no value)");
        attribute.GetMappedValue(point, stored.data());
        for (const Stored value : stored)
            sent.push_back(Sent(value));
    }
    put(sent.data(), sizeof(Sent), sent.size());
}

static void put_attribute(const draco::PointAttribute &attribute, uint32_t points) {
    switch (attribute.data_type()) {
    case draco::DT_INT8:
        return put_attribute<int8_t, float>(attribute, points);
    case draco::DT_BOOL:
    case draco::DT_UINT8:
        return put_attribute<uint8_t, float>(attribute, points);
    case draco::DT_INT16:
        return put_attribute<int16_t, float>(attribute, points);
    case draco::DT_UINT16:
        return put_attribute<uint16_t, float>(attribute, points);
    case draco::DT_INT32:
        return put_attribute<int32_t, double>(attribute, points);
    case draco::DT_UINT32:
        return put_attribute<uint32_t, double>(attribute, points);
    case draco::DT_INT64:
        return put_attribute<int64_t, double>(attribute, points);
    case draco::DT_UINT64:
        return put_attribute<uint64_t, double>(attribute, points);
    case draco::DT_FLOAT32:
        return put_attribute<float, float>(attribute, points);
    case draco::DT_FLOAT64:
        return put_attribute<double, double>(attribute, points);
    default:
        fail("it is damaged (an attribute has no type)");
    }
}

static void decode(const std::vector<char> &bytes) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    /* This gives a mesh if the stream holds one. */
    const auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok())
        fail(("it is damaged or cut off (" + decoded.status().error_msg_string() + ")").c_str());
    const draco::PointCloud &cloud = *decoded.value();
    const auto *mesh = dynamic_cast<const draco::Mesh *>(&cloud);
    const draco_counts counts = {cloud.num_points(), mesh ? mesh->num_faces() : 0,
                                 uint32_t(cloud.num_attributes())};
    put(&counts, sizeof counts, 1);
    for (draco::FaceIndex face(0); face < counts.triangles; ++face)
        put(mesh->face(face).data(), sizeof(uint32_t), 3);
    for (int32_t i = 0; i < cloud.num_attributes(); i++)
        put_attribute(*cloud.attribute(i), counts.points);
}

int main(int argument_count, char **arguments) try {
    if (argument_count != 2)
        fail("usage: draco FILE");
    limit_memory(arguments[1]);
    std::ifstream input(arguments[1], std::ios::binary);
    for (uint64_t size; input.read(reinterpret_cast<char *>(&size), sizeof size);) {
        std::vector<char> bytes(size);
        input.read(bytes.data(), std::streamsize(size));
        decode(bytes);
    }
    return finish();
} catch (const std::exception &) {
    fail(PAST_MEMORY_LIMIT);
}
