/* Point clouds, read a batch at a time from files or pipes of any size: LAS, PLY, tables and elevation
 * grids. The content tells the format. The message of a failure starts with the path. */
#ifndef HOST_FORMATS_POINTS_POINTS_H
#define HOST_FORMATS_POINTS_POINTS_H

#include "host/base/array.h"
#include "host/base/file.h"
#include "host/base/space.h"

/* Of the formats that hold only points; PLY may hold a mesh. */
#define POINT_EXTENSIONS "las laz e57 xyz xyzn xyzrgb pts csv txt asc"

/* What a file does not have is 0. */
typedef struct scan_point {
    double position[3];
    float color[3]; /* As stored: points_color_full() gives the scale. */
    float normal[3];
    float intensity;
    uint8_t classification;
    bool withheld;
} scan_point;

typedef struct point_format {
    const char *name;
    bool has_color;
    bool color_may_be_fraction; /* Whether 1 can be the full scale. */
    bool z_up;                  /* By the format's custom. */
    bool has_asprs_classes;     /* Only then do some classes mean noise. */
    box claimed_bounds;         /* What a header says, which may be wrong; else empty. */
} point_format;

/* Points that the reader of a model has put in memory. */
typedef struct point_cloud {
    point_format format;
    ARRAY(scan_point) points;
} point_cloud;

/* Of one from malloc(), or NULL; leaves NULL. */
void point_cloud_free(point_cloud **cloud);

typedef struct point_reader point_reader;

/* Whether the path has one of POINT_EXTENSIONS. */
bool points_is_known(const char *path);

/* Whether it is "-", for standard input, or names something that can be read only once. */
bool points_is_pipe(const char *path);

/* Whether an open file is one of points, by its extension or, for PLY, its header. */
bool points_are_in(input_file *file);

/* These give NULL after a failure. `columns` says what those of text hold, such as "x,y,z,-,r,g,b"; if it is
 * NULL, a header or the numbers tell. The file is borrowed. */
point_reader *points_open(input_file *file, const char *columns, const warnings *sink, rs_error *error);
point_reader *points_open_pipe(const char *path, const char *columns, const warnings *sink, rs_error *error);

/* Likewise; the cloud is borrowed. */
point_reader *points_open_cloud(const point_cloud *cloud, const char *path, rs_error *error);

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
