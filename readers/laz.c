/* laz FILE: decodes LAZ or COPC with LASzip, and prints it as LAS 1.4 with only the fields that are rendered.
 */
#include "readers/reader.h"

#include <laszip/laszip_api.h>
#include <string.h>

enum {
    HEADER_BYTES = 375,
    RECORD_BYTES = 36, /* Of point format 7. */
    BATCH_POINTS = 1024
};

static laszip_POINTER decoder;

static void check(laszip_I32 status) {
    if (status == 0)
        return;
    laszip_CHAR *cause = NULL;
    laszip_get_error(decoder, &cause);
    char message[400];
    snprintf(message, sizeof message, "it is damaged or cut off (%.300s)", cause ? cause : "");
    fail(message);
}

/* LAS is little-endian, as are all processors that raysplit runs on. */
#define STORE(bytes, offset, type, ...) \
    memcpy((bytes) + (offset), (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static void put_header(const laszip_header_struct *from, uint64_t count) {
    uint8_t header[HEADER_BYTES] = {'L', 'A', 'S', 'F', [24] = 1, 4, [104] = 7, RECORD_BYTES};
    STORE(header, 8, uint64_t, count); /* See host/formats/points/decoded.h. */
    STORE(header, 94, uint16_t, HEADER_BYTES, HEADER_BYTES);
    STORE(header, 131, double, from->x_scale_factor, from->y_scale_factor, from->z_scale_factor,
          from->x_offset, from->y_offset, from->z_offset);
    STORE(header, 247, uint64_t, count);
    put(header, sizeof header, 1);
}

static void store_point(const laszip_point_struct *point, int is_extended, uint8_t *record) {
    STORE(record, 0, int32_t, point->X, point->Y, point->Z);
    STORE(record, 12, uint16_t, point->intensity);
    record[15] = is_extended ? point->extended_classification_flags : point->withheld_flag ? 4 : 0;
    record[16] = is_extended ? point->extended_classification : point->classification;
    STORE(record, 30, uint16_t, point->rgb[0], point->rgb[1], point->rgb[2]);
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2)
        fail("usage: laz FILE");
    limit_memory(arguments[1]);
    laszip_header_struct *header;
    laszip_point_struct *point;
    if (laszip_create(&decoder) != 0)
        fail("out of memory");
    check(laszip_decompress_selective(
        decoder, laszip_DECOMPRESS_SELECTIVE_Z | laszip_DECOMPRESS_SELECTIVE_CLASSIFICATION |
                     laszip_DECOMPRESS_SELECTIVE_FLAGS | laszip_DECOMPRESS_SELECTIVE_INTENSITY |
                     laszip_DECOMPRESS_SELECTIVE_RGB));
    check(laszip_open_reader(decoder, arguments[1], &(laszip_BOOL){0}));
    check(laszip_get_header_pointer(decoder, &header));
    check(laszip_get_point_pointer(decoder, &point));
    uint64_t left = header->extended_number_of_point_records ? header->extended_number_of_point_records
                                                             : header->number_of_point_records;
    put_header(header, left);
    while (left) {
        static uint8_t records[BATCH_POINTS][RECORD_BYTES];
        const size_t count = left < BATCH_POINTS ? left : BATCH_POINTS;
        for (size_t i = 0; i < count; i++) {
            check(laszip_read_point(decoder));
            store_point(point, header->point_data_format >= 6, records[i]);
        }
        put(records, RECORD_BYTES, count);
        left -= count;
    }
    return finish();
}
