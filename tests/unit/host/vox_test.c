/* MagicaVoxel files, built here chunk by chunk. */
#include "host/base/space.h"
#include "host/formats/vox/vox.h"
#include "host/import/import.h"
#include "tests/support/octree_walk.h"

static uint8_t bytes[8192];
static size_t size, chunk_start;

static void put(const void *data, size_t count) {
    memcpy(bytes + size, data, count);
    size += count;
}

#define NUMBERS(...) put((int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}))

/* Keys and values alternate, with '|' between them. */
static void dictionary(const char *entries) {
    int32_t count = *entries != 0;
    for (const char *c = entries; *c; c++)
        count += *c == '|';
    NUMBERS(count / 2);
    for (const char *entry = entries; count--; entry += strcspn(entry, "|") + 1) {
        NUMBERS((int32_t)strcspn(entry, "|"));
        put(entry, strcspn(entry, "|"));
    }
}

static void end_chunk(void) {
    if (chunk_start)
        memcpy(bytes + chunk_start - 8, &(int32_t){(int32_t)(size - chunk_start)}, 4);
    chunk_start = 0;
}

static void chunk(const char *name) {
    if (!size)
        put("VOX \xc8\0\0\0MAIN\0\0\0\0\0\0\0\0", 20);
    end_chunk();
    put(name, 4);
    NUMBERS(0, 0);
    chunk_start = size;
}

/* A row along X of these palette indices, repeated along Y and Z. */
static void block(const char *indices, int32_t depth, int32_t height) {
    const int32_t width = (int32_t)strlen(indices), count = width * depth * height;
    chunk("SIZE");
    NUMBERS(width, depth, height);
    chunk("XYZI");
    NUMBERS(count);
    for (int32_t i = 0; i < count; i++)
        put((uint8_t[]){i % width, i / width % depth, i / width / depth, indices[i % width]}, 4);
}

static void transform(int32_t id, const char *attributes, int32_t child, int32_t layer, const char *first,
                      const char *second) {
    chunk("nTRN");
    NUMBERS(id);
    dictionary(attributes);
    NUMBERS(child, -1, layer, second ? 2 : 1);
    dictionary(first);
    if (second)
        dictionary(second);
}

static void shape(int32_t id, int32_t index) {
    chunk("nSHP");
    NUMBERS(id, 0, 1, index, 0);
}

static void graph_value(const char *name, int32_t id, const char *entries) {
    chunk(name);
    if (id >= 0)
        NUMBERS(id);
    dictionary(entries);
}

static rs_error error;

static bool decode(model *out, size_t length) {
    end_chunk();
    memcpy(bytes + 16, &(int32_t){(int32_t)size - 20}, 4);
    error = NO_ERROR;
    return model_decode(&(input_file){.path = "made.vox", .data = bytes, .size = length}, 1, NULL, out,
                        &error);
}

static model load(void) {
    model loaded;
    cr_assert(decode(&loaded, size), "%s", error.message);
    return loaded;
}

/* "x,y,z=BLUE " for each visible voxel's lowest corner. In the default palette, blue tells indices 1 to 6
 * apart. */
static const char *list_voxels(const model *loaded) {
    static char text[1024];
    char *end = text;
    *end = 0;
    for (size_t i = 0; i < loaded->octree_instances.count; i++) {
        const model_instance *instance = &loaded->octree_instances.data[i];
        svo *tree = loaded->octrees.data[instance->mesh];
        voxel_list cells = walk_level(tree, svo_describe(tree)->levels - 1);
        const affine map = affine_of(instance->to_model);
        for (size_t c = 0; c < cells.count && !instance->hidden; c++) {
            const uint64_t key = cells.data[c].key;
            const vector at =
                affine_point(&map, (vector){key_coordinate(key, 0) + 0.5, key_coordinate(key, 1) + 0.5,
                                            key_coordinate(key, 2) + 0.5});
            end += sprintf(end, "%g,%g,%g=%d ", at.x - 0.5, at.y - 0.5, at.z - 0.5,
                           cells.data[c].value.color[2]);
        }
        free(cells.data);
    }
    return text;
}

Test(vox, a_lone_model_is_centred_and_turned_to_y_up) {
    chunk("WHAT");
    NUMBERS(1, 2, 3);
    block("\1\2\3", 1, 1);
    model loaded = load();
    cr_assert_str_eq(list_voxels(&loaded), "-1,0,-1=255 0,0,-1=204 1,0,-1=153 ");
    const svo_description *about = svo_describe(loaded.octrees.data[0]);
    cr_assert(about->exact && !about->has[SVO_NORMAL] && !about->has[SVO_MATERIAL]);
    model_free(&loaded);
}

Test(vox, the_default_palette_has_its_cube_and_ramps) {
    vox_file vox;
    vox_set_default_look(&vox);
    const uint8_t expected[][4] = {{1, 255, 255, 255},     {7, 255, 204, 255}, {215, 0, 0, 0x33},
                                   {216, 0xee, 0, 0},      {235, 0, 0x11, 0},  {236, 0, 0, 0xee},
                                   {255, 0x11, 0x11, 0x11}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_assert_arr_eq(vox.palette[expected[i][0]], expected[i] + 1, 3);
}

Test(vox, the_graph_mirrors_hides_and_overwrites) {
    block("\1\2\3", 1, 1);
    block("\4", 1, 1);
    transform(0, "", 1, -1, "_t|10 0 0", NULL);
    chunk("nGRP");
    NUMBERS(1, 0, 4, 2, 3, 4, 5);
    transform(2, "", 6, 0, "_r|20|_t|0 0 1", NULL);
    transform(3, "_hidden|1", 7, 0, "_t|5 5 5", NULL);
    transform(4, "", 7, 3, "_t|6 6 6", NULL);
    transform(5, "", 7, 0, "_t|-1 0 1", NULL);
    shape(6, 0);
    shape(7, 1);
    graph_value("LAYR", 3, "_hidden|1");
    model loaded = load();
    cr_assert_str_eq(list_voxels(&loaded), "8,1,-1=153 9,1,-1=102 10,1,-1=255 ");
    model_free(&loaded);
}

Test(vox, frames_move_and_turn_a_model_without_rebuilding_it) {
    block("\1\2", 1, 1);
    transform(0, "", 1, 0, "_f|0", "_f|4|_t|8 0 4|_r|17");
    shape(1, 0);
    model loaded = load();
    const double rate = loaded.animation.frame_rate;
    cr_assert_float_eq(loaded.animation.duration * rate, 5, 1e-9); /* Each of frames 0 to 4 lasts as long. */
    cr_assert_str_eq(list_voxels(&loaded), "-1,0,-1=255 0,0,-1=204 ");
    cr_assert(model_pose(&loaded, MODEL_DEFAULT_CLIP, 1 / rate, &error));
    cr_assert_str_eq(list_voxels(&loaded), "1,1,-1=255 2,1,-1=204 ");
    /* Rotation 17 takes (x, y) to (-y, x). */
    cr_assert(model_pose(&loaded, MODEL_DEFAULT_CLIP, 100, &error));
    cr_assert_str_eq(list_voxels(&loaded), "7,4,0=255 7,4,-1=204 ");
    cr_assert_eq(loaded.octrees.count, 1);
    model_free(&loaded);
}

Test(vox, models_with_no_graph_are_frames) {
    block("\1", 1, 1);
    block("\2", 1, 1);
    model loaded = load();
    cr_assert_str_eq(list_voxels(&loaded), "0,0,-1=255 ");
    cr_assert(model_pose(&loaded, 0, loaded.animation.duration, &error));
    cr_assert_str_eq(list_voxels(&loaded), "0,0,-1=204 ");
    model_free(&loaded);
}

Test(vox, emissive_voxels_become_merged_faces_and_glass_stays) {
    block("\1\2\2\2\3", 4, 5);
    graph_value("MATL", 2, "_type|_emit|_emit|0.5|_flux|1");
    graph_value("MATL", 3, "_type|_glass|_alpha|0.75|_ior|0.5|_rough|0.25");
    model loaded = load();
    /* Four sides, and the face behind the glass; not the one against the matte wall. */
    const model_summary lights = model_summarize(&loaded);
    cr_assert_eq(lights.triangles, 10);
    cr_assert_float_eq(lights.area, 2 * 3 * 4 + 2 * 3 * 5 + 4 * 5, 1e-4);
    cr_assert(lights.bounds_min[0] == -1 && lights.bounds_max[0] == 2 && lights.bounds_max[1] == 3);
    const svo_description *about = svo_describe(loaded.octrees.data[0]);
    cr_assert(about->voxels == 40 && about->has[SVO_MATERIAL] && about->material_count == 3);
    const svo_material lamp = about->materials[loaded.meshes.data->slots[0]], glass = about->materials[2];
    cr_assert(lamp.emission[0] == 5 && fabs(lamp.emission[2] - 5 * 0.6038) < 0.01);
    cr_assert(glass.transmission == 0.75F && glass.ior == 1.5F && glass.roughness == 0.25F);
    model_free(&loaded);
}

Test(vox, the_first_saved_camera_and_the_lighting_are_kept) {
    block("\1", 1, 1);
    graph_value("rCAM", 0, "_mode|pers|_radius|0");
    graph_value("rCAM", 1, "_mode|pers|_focus|1 2 3|_angle|-30 0 0|_radius|10|_fov|35");
    graph_value("rOBJ", -1, "_type|_inf|_i|0.5|_k|255 255 0|_angle|90 0");
    graph_value("rOBJ", -1, "_type|_uni|_i|0.25|_k|0 255 255");
    model loaded = load();
    const model_camera *camera = loaded.cameras.data;
    cr_assert(loaded.cameras.count == 1 && camera->fov == 35 && camera->up[1] > 0.86);
    cr_assert_lt(vector_length(vector_subtract(vector_of(camera->position), (vector){1, 8, -2 + sqrt(75)})),
                 1e-9);
    cr_assert(node_value(model_node(&loaded, NODE_LIGHT, 0), "direction")->number[1] == -1 &&
              node_value(model_node(&loaded, NODE_LIGHT, 0), "irradiance")->number[2] == 0);
    const vector sky = node_vector(scene_single(&loaded.content, NODE_WORLD), "color");
    cr_assert(sky.x == 0 && fabs(sky.y - 0.25) < 1e-6);
    model_free(&loaded);
}

Test(vox, damage_is_named) {
    model loaded;
    block("\1", 1, 1);
    transform(0, "", 1, 0, "", NULL);
    cr_assert(!decode(&loaded, size) && strstr(error.message, "names node 1, which the file lacks"));
    for (size_t length = 4; length < size; length++)
        cr_assert(!decode(&loaded, length) && strstr(error.message, "made.vox: the file is cut off"));
    transform(1, "", 0, 0, "", NULL);
    cr_assert(!decode(&loaded, size) && strstr(error.message, "contains itself"));
    shape(2, 5);
    cr_assert(!decode(&loaded, size) && strstr(error.message, "names model 5"));
    transform(3, "", 0, 0, "_r|0", NULL);
    cr_assert(!decode(&loaded, size) && strstr(error.message, "a rotation is not"));
}
