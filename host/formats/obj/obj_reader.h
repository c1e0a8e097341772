/* The state of reading an OBJ file, in two passes: obj.c takes the lists of values and the libraries, and
 * then obj_faces.c the faces, which may therefore refer to what follows them. */
#ifndef HOST_FORMATS_OBJ_OBJ_READER_H
#define HOST_FORMATS_OBJ_OBJ_READER_H

#include "host/formats/common/mesh_builder.h"
#include "host/formats/obj/mtl.h"

/* In the order of a corner's indices. */
typedef enum obj_list {
    OBJ_POINTS,
    OBJ_UVS,
    OBJ_NORMALS,
    OBJ_LIST_COUNT
} obj_list;

typedef struct obj_reader {
    obj_text text;
    mesh_builder builder;
    mtl_library library;
    size_t totals[OBJ_LIST_COUNT];
    size_t seen[OBJ_LIST_COUNT]; /* So far in the second pass; negative indices count back from here. */
    bool has_smoothing;
    uint32_t smoothing_group; /* 0 is flat. */
    record_set
        smooth_normals;  /* Of a point and a group; record i stands for normal totals[OBJ_NORMALS] + i. */
    char *material_name; /* NULL before the first `usemtl`. */
    size_t material_line;
    uint32_t slot; /* RS_NONE until a face needs it. */
    string_map slots_by_name;
    ARRAY(bool) may_be_thin; /* For each slot. */
} obj_reader;

/* The list that a statement adds to, or OBJ_LIST_COUNT. */
obj_list obj_list_of(span keyword);

/* The group that the arguments of `s` name. */
uint32_t obj_smoothing_group(span arguments);

bool obj_read_faces(obj_reader *reader);

#endif
