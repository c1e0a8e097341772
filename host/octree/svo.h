/* An open .svo file (docs/svo-format.md). Only its index is in memory; pages are read, checked and decoded
 * when a device asks for them. */
#ifndef HOST_OCTREE_SVO_H
#define HOST_OCTREE_SVO_H

#include "host/base/error.h"
#include "host/octree/voxel.h"

#define SVO_MAX_MATERIALS 256

/* The parts of a page. A file always has masks, and any of the others. */
enum {
    SVO_MASKS,
    SVO_COLOR,
    SVO_NORMAL,
    SVO_MATERIAL,
    SVO_STREAM_COUNT
};

typedef struct svo_stream {
    const char *name;
    uint32_t cell_bytes;
} svo_stream;

extern const svo_stream svo_streams[SVO_STREAM_COUNT];

/* Parameters of the "pbr" material; the colour channel gives the base colour. */
typedef struct svo_material {
    float metallic, roughness, specular, ior, transmission;
    float emission[3];
} svo_material;

/* The default material, and one with no gloss at all. */
#define SVO_PLAIN ((svo_material){.roughness = 0.5F, .specular = 1, .ior = 1.5F})
#define SVO_MATTE ((svo_material){.roughness = 0.5F, .ior = 1.5F})

static inline bool svo_material_emits(const svo_material *material) {
    return material->emission[0] + material->emission[1] + material->emission[2] > 0;
}

typedef struct svo_description {
    double origin[3]; /* Voxel (i, j, k) starts at origin + voxel_size * (i, j, k). */
    double voxel_size;
    bool has[SVO_STREAM_COUNT];
    bool exact; /* The voxels are the model itself, so level of detail does not apply. */
    bool z_up;
    bool has_thin_glass; /* Then every material that transmits is a sheet, which does not refract. */
    uint32_t resolution; /* Voxels along the source's longest side. A writer takes 0 as that of the bounds. */
    uint32_t material_count; /* 0 leaves the material to the scene. */
    svo_material materials[SVO_MAX_MATERIALS];

    /* A writer works these out. */
    uint32_t levels;
    uint32_t low[3], high[3];
    uint64_t voxels, pages, file_bytes;
} svo_description;

typedef struct svo svo;

/* These give NULL after a failure, whose message starts with `path`. */
svo *svo_open(const char *path, rs_error *error);

/* Take over an open file, or memory from malloc(), even if they fail. `path` only serves messages. */
svo *svo_open_descriptor(int descriptor, const char *path, rs_error *error);
svo *svo_open_memory(void *bytes, size_t size, const char *path, rs_error *error);

/* Builds an octree in memory from at least one voxel; of those with one key, the last wins. It overwrites
 * `voxels`, and keeps the channels that `description` has. */
svo *svo_from_voxels(voxel *voxels, size_t count, const svo_description *description, const char *path,
                     rs_error *error);

/* Takes NULL too. */
void svo_close(svo *tree);

const svo_description *svo_describe(const svo *tree);

/* For a device; valid until svo_close(). */
rs_octree svo_view(svo *tree);

/* Reads every page, and adds up the bytes that each stream takes in the file. */
bool svo_check(svo *tree, uint32_t threads, uint64_t stream_bytes[SVO_STREAM_COUNT], rs_error *error);

/* Stands for the whole content, since it covers every page's checksum. */
uint64_t svo_checksum(const svo *tree);

/* Adds a material to the table, unless an equal one is there. False if the table is full. */
bool svo_intern_material(svo_description *description, const svo_material *material, uint8_t *index);

#endif
