/* Point clouds, read a batch at a time from files or pipes of any size: LAS, LAZ, E57, PLY, tables and
 * elevation grids. The content tells the format. The message of a failure starts with the path. */
#ifndef HOST_FORMATS_POINTS_POINTS_H
#define HOST_FORMATS_POINTS_POINTS_H

#include "host/base/file.h"
#include "host/formats/points/decoded.h"
#include "host/scene/point_cloud.h"

/* Of the formats that hold only points; PLY may hold a mesh. */
#define POINT_EXTENSIONS "las laz e57 xyz xyzn xyzrgb pts csv txt asc"

typedef struct point_reader point_reader;

/* Whether it is "-", for standard input, or names something that can be read only once. */
bool points_is_pipe(const char *path);

/* Whether an open file is one of points, by its extension or, for PLY, its header. */
bool points_are_in(input_file *file);

/* These give NULL after a failure. `columns` says what those of text hold, such as "x,y,z,-,r,g,b"; if it is
 * NULL, a header or the numbers tell. The file is borrowed. */
point_reader *points_open(input_file *file, const char *columns, const warnings *sink, rs_error *error);
point_reader *points_open_pipe(const char *path, const char *columns, const warnings *sink, rs_error *error);

/* For a file that is read several times, each time with the same `copy`. */
point_reader *points_open_again(input_file *file, const char *columns, decoded_copy *copy,
                                const warnings *sink, rs_error *error);

/* Likewise; the cloud is borrowed. */
point_reader *points_open_cloud(const point_cloud *cloud, const char *path, rs_error *error);

/* Points that another reader makes. */
typedef struct point_supply {
    void *context;
    bool (*next)(void *context, scan_point *out, bool *ended, rs_error *error);
    double (*progress)(const void *context);
    void (*close)(void *context);
} point_supply;

/* Takes over the supply, also when it fails. */
point_reader *points_open_supply(point_supply supply, point_format format, const char *path, rs_error *error);

const point_format *points_format(const point_reader *reader);

/* Gives fewer than `room` points only at the end. Points that are not finite are passed over. */
bool points_read(point_reader *reader, scan_point *points, size_t room, size_t *count, rs_error *error);

/* The share of a file that has been read; 0 for a pipe. */
double points_progress(const point_reader *reader);

/* Takes NULL too. */
void points_close(point_reader *reader);

/* The value of full brightness in a file whose highest is `brightest`, or 0 if it has no colours. */
float points_color_full(const point_format *format, float brightest);

#endif
