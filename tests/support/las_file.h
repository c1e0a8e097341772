/* Writes LAS files for tests, from the tables of the ASPRS's specification. */
#ifndef TESTS_SUPPORT_LAS_FILE_H
#define TESTS_SUPPORT_LAS_FILE_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Positions are hundredths, from (500000, 4000000, 0). */
typedef struct las_point {
    int32_t position[3];
    uint16_t intensity, color[3];
    uint8_t classification;
} las_point;

typedef struct las_file {
    uint8_t *bytes; /* To free. */
    size_t size;
} las_file;

/* Records have three bytes more than their format needs, and a gap follows the header. */
static inline las_file make_las(uint8_t minor_version, uint8_t format, const las_point *points,
                                uint32_t count) {
    static const uint16_t lengths[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    static const uint16_t color_at[] = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
    const uint16_t header = minor_version == 5   ? 393
                            : minor_version == 4 ? 375
                            : minor_version == 3 ? 235
                                                 : 227,
                   length = lengths[format] + 3;
    const uint32_t start = header + 54U;
    const las_file file = {calloc(start + (size_t)count * length, 1), start + (size_t)count * length};
    double numbers[12] = {0.01, 0.01, 0.01, 500000, 4000000, 0};
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *record = file.bytes + start + (size_t)i * length;
        memcpy(record, &points[i], 14);
        record[format < 6 ? 15 : 16] = points[i].classification;
        memcpy(record + color_at[format], points[i].color, color_at[format] ? 6 : 0);
        for (size_t axis = 0; axis < 3; axis++) {
            const double at = points[i].position[axis] * 0.01 + numbers[3 + axis];
            double *range = numbers + 6 + 2 * axis;
            range[0] = i == 0 || at > range[0] ? at : range[0];
            range[1] = i == 0 || at < range[1] ? at : range[1];
        }
    }
    memcpy(file.bytes, (const uint8_t[]){'L', 'A', 'S', 'F', [24] = 1, minor_version}, 26);
    memcpy(file.bytes + 94, &header, 2);
    memcpy(file.bytes + 96, &start, 4);
    file.bytes[104] = format;
    memcpy(file.bytes + 105, &length, 2);
    memcpy(file.bytes + (minor_version >= 4 ? 247 : 107), &count, 4);
    memcpy(file.bytes + 131, numbers, sizeof numbers);
    return file;
}

#endif
