/* compress_las IN.las OUT.laz compresses a file with LASzip. With only IN.laz, it decodes that and no more.
 */
#include <laszip/laszip_api.h>

int main(int argument_count, char **arguments) {
    laszip_POINTER reader, writer = NULL;
    laszip_header_struct *header;
    laszip_point_struct *point;
    if (argument_count < 2 || laszip_create(&reader) ||
        laszip_open_reader(reader, arguments[1], &(laszip_BOOL){0}) ||
        laszip_get_header_pointer(reader, &header) || laszip_get_point_pointer(reader, &point))
        return 1;
    if (argument_count > 2 &&
        (laszip_create(&writer) || laszip_request_native_extension(writer, 1) ||
         laszip_set_header(writer, header) || laszip_open_writer(writer, arguments[2], 1)))
        return 1;
    const uint64_t count = header->number_of_point_records ? header->number_of_point_records
                                                           : header->extended_number_of_point_records;
    for (uint64_t i = 0; i < count; i++)
        if (laszip_read_point(reader) ||
            (writer && (laszip_set_point(writer, point) || laszip_write_point(writer))))
            return 1;
    return writer && laszip_close_writer(writer);
}
