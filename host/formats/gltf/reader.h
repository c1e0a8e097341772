/* The steps that make a model of a glTF document. Each gives false once the document has failed. Only what
 * the default scene uses is read. */
#ifndef HOST_FORMATS_GLTF_READER_H
#define HOST_FORMATS_GLTF_READER_H

#include "host/formats/common/textures.h"
#include "host/formats/gltf/data.h"
#include "host/formats/gltf/scene_graph.h"

#define GLTF_MAX_INFLUENCE_SETS 4
#define GLTF_VARIANTS "KHR_materials_variants"

/* One of the document's meshes. */
typedef struct gltf_mesh {
    bool is_used, has_slots, has_points;
    size_t target_count;
    model_slots materials; /* One for each primitive that has triangles. */
    uint32_t shapes[2];    /* Into scene_graph.shapes, rigid and deformable; RS_NONE until it is wanted. */
} gltf_mesh;

typedef struct gltf_material {
    bool is_used, is_opaque;
    uint32_t index; /* Into model.materials. */
} gltf_material;

typedef struct gltf_image {
    bool is_used, has_transparency;
    uint32_t index; /* Into model.images; RS_NONE if it cannot be read. */
} gltf_image;

/* The images that a converted file's materials use, to compare with the original's. */
typedef struct gltf_conversion {
    string_map uris;
    size_t embedded_count;
} gltf_conversion;

typedef struct gltf_reader {
    gltf_data data;
    gltf_document *document;
    model *model;
    scene_graph *graph;
    gltf_conversion *conversion; /* NULL unless assimp wrote the document. */
    bool needs_ktx2;             /* Its KTX2 images have no stand-ins. */
    bool has_lines;
    uint32_t variant;                        /* Into model.variants, or RS_NONE. */
    ARRAY(graph_placement) point_placements; /* Of the meshes that have points. */
    gltf_mesh *meshes;
    gltf_material *materials;
    gltf_image *images;
    bool uses_uv_set[MODEL_MAX_UV_SETS], uses_tangents;
    uint32_t white_material; /* RS_NONE until it is wanted. */
    string_map shapes_by_accessors;
    ARRAY(uint32_t) rigid_meshes;   /* For each shape, into model.meshes, or RS_NONE. */
    ARRAY(uint32_t) vertex_numbers; /* Working space, all zeros between primitives. */
} gltf_reader;

/* Reads `file` in place of job->file, whose path still serves for messages and for finding images. */
bool gltf_import(importer *job, input_file *file, gltf_conversion *conversion);

/* In their order. */
bool gltf_read_variants(gltf_reader *reader);
bool gltf_read_nodes(gltf_reader *reader);
bool gltf_read_animations(gltf_reader *reader);
bool gltf_read_materials(gltf_reader *reader);
bool gltf_read_instances(gltf_reader *reader);
bool gltf_read_cameras_and_lights(gltf_reader *reader);
bool gltf_read_points(gltf_reader *reader); /* After graph_place(). */

/* For gltf_read_materials(): note each image that a texture's use needs, decode all at once, and then look
 * the uses up. A use that has no image gives settings with the image RS_NONE. */
void gltf_want_image(gltf_reader *reader, gltf_value use);
bool gltf_read_images(gltf_reader *reader);
texture_settings gltf_texture(gltf_reader *reader, gltf_value use, bool *has_transparency);

/* Among the document's materials, in the chosen variant; or RS_NONE. */
uint32_t gltf_material_of(const gltf_reader *reader, gltf_value primitive);

/* A primitive without positions has neither. */
bool gltf_has_surface(gltf_value primitive);
bool gltf_has_points(gltf_value primitive);

/* NULL if the primitive has none. */
const gltf_accessor *gltf_open_indices(gltf_reader *reader, gltf_value primitive);

/* An attribute of a primitive or of its morph target, which must have `count` elements or more. NULL if
 * absent. */
const gltf_accessor *gltf_open_attribute(gltf_reader *reader, gltf_value owner, const char *name,
                                         size_t count, size_t least, size_t most);

/* One component of a vertex colour, from 0 to 1. */
double gltf_color_component(const gltf_accessor *colors, size_t element, size_t component);

/* The index in scene_graph.shapes of a mesh, or RS_NONE if it has no triangles. */
bool gltf_find_shape(gltf_reader *reader, gltf_value source, bool is_deformable, uint32_t *index);

/* Joins all of a mesh's surfaces into the shape, which the caller frees whatever the result. Only a
 * deformable one gets joints and targets. */
bool gltf_read_shape(gltf_reader *reader, gltf_value mesh, bool is_deformable, graph_shape *shape);

/* Whether the alpha of a primitive's vertex colours is ignored. */
bool gltf_is_opaque(const gltf_reader *reader, gltf_value primitive);

#endif
