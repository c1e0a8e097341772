#include "plugins/sdk/scene/pack.h"

#include "plugins/sdk/scene/bodies.h"
#include "plugins/sdk/scene/motion.h"
#include "plugins/sdk/scene/tracks.h"
#include "plugins/sdk/scene/units.h"

#include <stdlib.h>

bool rs_pack_scene(const rs_scene *scene, uint32_t threads, rs_packed_scene *packed, rs_error *error) {
    rs_packed_trim(packed);
    packed->source = RS_READ(rs_scene, scene);
    packed->threads = threads;
    packed->history.loads++;
    const rs_scene *source = &packed->source;
    rs_scene_data *header = &packed->header;
    uint32_t start;
    if (!rs_parts_begin(&packed->geometry, error) || !rs_parts_begin(&packed->texels, error) ||
        !rs_blob_reserve(&packed->tables, sizeof *header, &start, error) || !rs_choose_scale(packed, error) ||
        !rs_pack_view(source, packed->scale, &header->view, error) || !rs_pack_textures(packed, error) ||
        !rs_pack_world(packed, error) || !rs_pack_materials(packed, error) ||
        !rs_pack_instances(packed, error) || !rs_pack_octrees(packed, error) ||
        !rs_pack_splats(packed, error) || !rs_pack_volumes(packed, error) || !rs_pack_bodies(packed, error) ||
        !rs_pack_solids(packed, error) || !rs_pack_albedos(packed, error) || !rs_pack_lights(packed, error) ||
        !rs_pack_next_frame(packed, error) ||
        !rs_blob_append(&packed->tables, packed->materials,
                        source->materials.count * sizeof *packed->materials, &header->materials, error) ||
        !rs_blob_append(&packed->tables, packed->instances,
                        source->instances.count * sizeof *packed->instances, &header->instances, error))
        return false;
    memcpy(rs_blob_at(&packed->tables, start), header, sizeof *header);
    rs_link_motion(packed);
    return true;
}

rs_geometry rs_packed_geometry(const rs_packed_scene *packed, rs_buffer *buffer) {
    return (rs_geometry){
        .size = sizeof(rs_geometry),
        .data = packed->geometry.bytes,
        .buffer = buffer,
        .meshes = {packed->meshes, packed->mesh_count, sizeof *packed->meshes},
        .placements = {packed->placements, packed->source.instances.count, sizeof *packed->placements}};
}

void rs_packed_trim(rs_packed_scene *packed) {
    rs_blob_free(&packed->tables);
    rs_blob_free(&packed->bodies);
    rs_blob_free(&packed->shapes);
    free(packed->scaled_instances);
    free(packed->materials);
    free(packed->instances);
    free(packed->texture_means);
    free(packed->meshes);
    free(packed->placements);
    *packed =
        (rs_packed_scene){.geometry = packed->geometry, .texels = packed->texels, .history = packed->history};
}

void rs_packed_free(rs_packed_scene *packed) {
    rs_packed_trim(packed);
    rs_blob_free(&packed->geometry);
    rs_blob_free(&packed->texels);
    rs_key_map_free(&packed->history.still);
    rs_key_map_free(&packed->history.topologies);
    rs_blob_free(&packed->history.albedos);
    *packed = (rs_packed_scene){0};
}
