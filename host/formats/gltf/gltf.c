/* Reads glTF 2.0 and GLB files: checks their extensions, and takes the steps of reader.h in turn. */
#include "host/formats/gltf/reader.h"

static const char *const known_extensions[] = {"EXT_mesh_gpu_instancing",
                                               "EXT_meshopt_compression",
                                               "EXT_texture_webp",
                                               GLTF_DRACO,
                                               "KHR_lights_punctual",
                                               "KHR_materials_anisotropy",
                                               "KHR_materials_clearcoat",
                                               "KHR_materials_diffuse_transmission",
                                               "KHR_materials_dispersion",
                                               "KHR_materials_emissive_strength",
                                               "KHR_materials_ior",
                                               "KHR_materials_iridescence",
                                               "KHR_materials_pbrSpecularGlossiness",
                                               "KHR_materials_sheen",
                                               "KHR_materials_specular",
                                               "KHR_materials_transmission",
                                               "KHR_materials_unlit",
                                               GLTF_VARIANTS,
                                               "KHR_materials_volume",
                                               "KHR_mesh_quantization",
                                               "KHR_meshopt_compression",
                                               "KHR_node_visibility",
                                               "KHR_texture_basisu",
                                               "KHR_texture_transform"};

static bool is_known(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++)
        if (strcmp(extension, known_extensions[i]) == 0)
            return true;
    return false;
}

static bool check_extensions(gltf_reader *reader) {
    const gltf_value root = gltf_root(reader->document);
    bool has_draco = false;
    GLTF_EACH(extension, gltf_get(root, "extensionsRequired")) {
        const char *name = gltf_text(extension, "");
        if (!is_known(name))
            return GLTF_FAIL(root, "requires the extension %.80s, which is not supported; export it without",
                             name);
        has_draco = has_draco || strcmp(name, GLTF_DRACO) == 0;
        reader->needs_ktx2 = reader->needs_ktx2 || strcmp(name, "KHR_texture_basisu") == 0;
    }
    GLTF_EACH(extension, gltf_get(root, "extensionsUsed")) {
        const char *name = gltf_text(extension, "");
        if (!is_known(name) && !reader->conversion)
            GLTF_WARN(reader->document, "the extension %.80s is not rendered, and is left out", name);
        has_draco = has_draco || strcmp(name, GLTF_DRACO) == 0;
    }
    return !reader->document->failed && (!has_draco || gltf_unpack_draco(&reader->data));
}

static bool allocate_tables(gltf_reader *reader) {
    const gltf_document *document = reader->document;
    reader->meshes = gltf_allocate(&reader->data, &reader->data.blocks, document->lists[GLTF_MESHES].count,
                                   sizeof *reader->meshes);
    reader->materials = gltf_allocate(&reader->data, &reader->data.blocks,
                                      document->lists[GLTF_MATERIALS].count, sizeof *reader->materials);
    reader->images = gltf_allocate(&reader->data, &reader->data.blocks, document->lists[GLTF_IMAGES].count,
                                   sizeof *reader->images);
    reader->graph = gltf_allocate(&reader->data, NULL, 1, sizeof *reader->graph);
    if (!reader->graph)
        return false;
    reader->graph->path = blocks_keep(&reader->graph->blocks, strdup(document->job->file->path));
    return gltf_allocated(reader->document, reader->graph->path != NULL);
}

static bool check_content(const gltf_reader *reader) {
    for (size_t i = 0; i < reader->model->instances.count; i++)
        if (!reader->model->instances.data[i].hidden || reader->graph->channels.count)
            return true;
    return reader->model->cloud ||
           GLTF_FAIL(gltf_root(reader->document), "its scene shows no triangles or points%s",
                     reader->has_lines ? "; lines cannot be rendered" : "");
}

/* The model keeps the scene graph only if something moves. */
static void hand_over_graph(gltf_reader *reader, bool ok) {
    model_animation *animation = &reader->model->animation;
    if (ok && reader->graph->channels.count) {
        animation->deforms = reader->graph->deformers.count > 0;
        animation->pose = graph_pose;
        animation->release = graph_release;
        animation->context = reader->graph;
    } else if (reader->graph) {
        graph_release(reader->graph);
    }
}

bool gltf_import(importer *job, input_file *file, gltf_conversion *conversion) {
    gltf_reader reader = {.document = &reader.data.document,
                          .model = job->model,
                          .conversion = conversion,
                          .white_material = RS_NONE};
    job->model->up = conversion ? MODEL_UP_UNKNOWN : MODEL_UP_Y;
    const bool ok = gltf_open(job, file, &reader.data) && check_extensions(&reader) &&
                    allocate_tables(&reader) && gltf_read_variants(&reader) && gltf_read_nodes(&reader) &&
                    gltf_read_animations(&reader) && gltf_read_materials(&reader) &&
                    gltf_read_instances(&reader) && gltf_read_cameras_and_lights(&reader) &&
                    graph_place(reader.graph, job->model, MODEL_REST_CLIP, 0, job->error) &&
                    gltf_read_points(&reader) && check_content(&reader);
    hand_over_graph(&reader, ok);
    for (size_t i = 0; reader.meshes && i < reader.document->lists[GLTF_MESHES].count; i++)
        free(reader.meshes[i].materials.data);
    free(reader.point_placements.data);
    free(reader.rigid_meshes.data);
    free(reader.vertex_numbers.data);
    string_map_free(&reader.shapes_by_accessors);
    gltf_close(&reader.data);
    return ok;
}

format_reader import_gltf;
bool import_gltf(importer *job) {
    return gltf_import(job, job->file, NULL);
}
