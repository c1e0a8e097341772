/* The materials of an OBJ file's MTL libraries. One becomes the model's only when a face uses it, so that
 * unused ones load no textures. */
#ifndef HOST_IMPORT_MTL_H
#define HOST_IMPORT_MTL_H

#include "host/import/obj_text.h"
#include "host/import/textures.h"

typedef enum mtl_key {
    MTL_KD,
    MTL_KS,
    MTL_KE,
    MTL_NS,
    MTL_NI,
    MTL_D,
    MTL_TR,
    MTL_ILLUM,
    MTL_PR,
    MTL_PM,
    MTL_PS,
    MTL_PC,
    MTL_PCR,
    MTL_ANISO,
    MTL_ANISOR,
    MTL_TF,
    MTL_NORM, /* This and the next are only ever maps. */
    MTL_BUMP,
    MTL_KEY_COUNT
} mtl_key;

typedef struct mtl_map {
    char *name;
    size_t line;
    double scale[3], offset[3], bump_factor;
    bool clamps;
    uint16_t channel; /* CHANNEL_RGB unless the map chooses one. */
} mtl_map;

typedef struct mtl_material {
    const char *path; /* Of its library. */
    size_t line;
    bool has[MTL_KEY_COUNT];
    double values[MTL_KEY_COUNT][3];
    mtl_map *maps[MTL_KEY_COUNT]; /* NULL where there is none. */
} mtl_material;

/* All zeros is an empty one. */
typedef struct mtl_library {
    ARRAY(mtl_material) materials;
    string_map materials_by_name;
    ARRAY(char *) paths;
    string_map paths_read;
    bool incomplete; /* A file was missing, which explains any missing material. */
} mtl_library;

/* Reads the files that an `mtllib` statement names. A missing one only warns. */
bool mtl_read_libraries(mtl_library *library, obj_text *statement);

/* Adds the nearest "pbr" material to the model, as its last. */
bool mtl_convert(importer *job, const mtl_material *material, span name);

void mtl_free(mtl_library *library);

#endif
