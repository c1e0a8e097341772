#include "host/octree/voxel.h"

#include "host/image/image.h"

#include <pthread.h>
#include <string.h>

void normal_decode(const uint8_t bytes[2], float normal[3]) {
    const float x = (float)bytes[0] - 127, y = (float)bytes[1] - 127, z = 127 - fabsf(x) - fabsf(y);
    normal[0] = z < 0 ? copysignf(127 - fabsf(y), x) : x;
    normal[1] = z < 0 ? copysignf(127 - fabsf(x), y) : y;
    normal[2] = z;
    const float length = sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + z * z);
    const float scale = bytes[0] == NO_NORMAL ? 0 : 1 / length;
    for (size_t axis = 0; axis < 3; axis++)
        normal[axis] *= scale;
}

double srgb_encode_exactly(double linear) {
    const double clipped = fmin(fmax(linear, 0), 1);
    return 255 * (clipped <= 0.0031308 ? 12.92 * clipped : 1.055 * pow(clipped, 1 / 2.4) - 0.055);
}

static srgb_tables tables;

static void fill_tables(void) {
    for (size_t i = 0; i < 256; i++)
        tables.to_linear[i] = srgb_to_linear((float)i / 255);
    for (size_t i = 0; i <= LINEAR_FULL; i++)
        tables.from_linear[i] = (uint8_t)lround(srgb_encode_exactly((double)i / LINEAR_FULL));
}

const srgb_tables *srgb_get_tables(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    return &tables;
}

/* A radix sort from the lowest digit, over only the bits in which keys differ. */
void voxels_sort(voxel *voxels, voxel *spare, size_t count) {
    enum {
        DIGITS = 1 << 11
    };
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= voxels[i].key ^ voxels[0].key;
    voxel *from = voxels, *to = spare;
    while (differing) {
        const uint32_t shift = mask_first(differing);
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
        size_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].key >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
        voxel *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != voxels)
        memcpy(voxels, from, count * sizeof *voxels);
}

size_t voxels_sort_distinct(voxel *voxels, voxel *spare, size_t count) {
    voxels_sort(voxels, spare, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || voxels[i + 1].key != voxels[i].key)
            voxels[kept++] = voxels[i];
    return kept;
}
