/* The materials of an OBJ file's MTL libraries. One becomes the model's only when a face uses it, so that
 * unused ones load no textures. */
#ifndef HOST_FORMATS_OBJ_MTL_H
#define HOST_FORMATS_OBJ_MTL_H

#include "host/formats/common/textures.h"
#include "host/formats/obj/obj_text.h"

typedef enum mtl_key {
    MTL_KA,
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
    bool says_blender; /* Its library starts with the comment that Blender writes. */
    bool has[MTL_KEY_COUNT];
    double values[MTL_KEY_COUNT][3];
    mtl_map *maps[MTL_KEY_COUNT]; /* NULL where there is none. */
} mtl_material;

/* All zeros is an empty one. */
typedef struct mtl_library {
    ARRAY(mtl_material) materials;
    string_map materials_by_name;      /* With all that follows `newmtl`, */
    string_map materials_by_bare_name; /* and without a comment, for those that have one. */
    block_list blocks;                 /* The maps, their names and the libraries' paths. */
    string_map paths_read;
    bool incomplete; /* A file was missing, which explains any missing material. */
} mtl_library;

/* Reads the files that an `mtllib` statement names. A missing one only warns. */
bool mtl_read_libraries(mtl_library *library, obj_text *statement);

/* The material that the arguments of `usemtl` name, or NULL. Takes a comment off them, unless the material's
 * own name has that too. */
const mtl_material *mtl_find(const mtl_library *library, span *name);

/* Adds the nearest "pbr" material to the model, as its last. */
bool mtl_convert(importer *job, const mtl_material *material, span name);

/* Such glass may be a pane or a solid, which only its faces tell. */
bool mtl_has_blender_glass(const mtl_material *material);

void mtl_free(mtl_library *library);

#endif
