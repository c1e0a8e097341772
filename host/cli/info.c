/* `render info`: reads a scene, a model or an image as a render would, and describes it. */
#include "host/base/path.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/cli/facts.h"
#include "host/cli/inputs.h"
#include "host/import/import.h"
#include "host/library/library.h"
#include "host/setup/finish.h"

#include <ctype.h>

static void add_geometry(cJSON *out, const model_summary *summary, size_t meshes, size_t instances,
                         size_t materials, size_t images) {
    add_count(out, "triangles", summary->triangles);
    cJSON_AddNumberToObject(out, "area", summary->area);
    add_bounds(out, (box){vector_of(summary->bounds_min), vector_of(summary->bounds_max)});
    add_count(out, "meshes", meshes);
    add_count(out, "instances", instances);
    add_count(out, "materials", materials);
    add_count(out, "images", images);
}

static bool describe_image(const options *given, const warnings *sink, cJSON *out, rs_error *error) {
    image picture;
    if (!image_load_raw(given->files.items[0], option_threads(given), &picture, error))
        return false;
    const image_summary summary = image_summarize(&picture);
    add_kind(out, "image", NULL);
    json_add_numbers(out, "size", summary.size, 2);
    add_count(out, "channels", picture.channels);
    json_add_numbers(out, "mean_rgb", summary.mean_rgb, 3);
    picture.tags.non_finite_count = summary.non_finite_values;
    image_warn_of_values(&picture, given->files.items[0], sink);
    image_free(&picture);
    return true;
}

static void add_name(cJSON *list, const char *name) {
    cJSON_AddItemToArray(list, cJSON_CreateString(name ? name : ""));
}

/* The names that options and keys take. */
static void add_names(const model *loaded, cJSON *out) {
    cJSON *list = cJSON_AddArrayToObject(out, "variants");
    for (size_t i = 0; list && i < loaded->variants.count; i++)
        add_name(list, loaded->variants.data[i]);
    list = cJSON_AddArrayToObject(out, "material_names");
    for (size_t i = 0; list && model_material_name(loaded, i); i++)
        add_name(list, model_material_name(loaded, i));
    list = cJSON_AddArrayToObject(out, "camera_names");
    for (size_t i = 0; list && i < loaded->cameras.count; i++)
        add_name(list, loaded->cameras.data[i].name);
    list = cJSON_AddArrayToObject(out, "clip_names");
    for (size_t i = 0; list && i < loaded->animation.clips.count; i++)
        add_name(list, loaded->animation.clips.data[i].name);
}

static void describe_meshes(const model *loaded, cJSON *out) {
    const model_summary summary = model_summarize(loaded);
    add_kind(out, "mesh", loaded->format);
    add_geometry(out, &summary, loaded->meshes.count, loaded->instances.count,
                 model_count(loaded, NODE_MATERIAL), loaded->images.count);
    if (loaded->cloud)
        add_count(out, "points", loaded->cloud->points.count);
    if (loaded->metres_per_unit > 0)
        cJSON_AddNumberToObject(out, "metres_per_unit", loaded->metres_per_unit);
    add_count(out, "cameras", loaded->cameras.count);
    add_count(out, "lights", model_count(loaded, NODE_LIGHT));
    add_count(out, "clips", loaded->animation.clips.count);
    if (loaded->animation.clips.count)
        cJSON_AddNumberToObject(out, "duration", loaded->animation.duration);
    add_names(loaded, out);
}

static bool describe_mesh_file(input_file *file, uint32_t threads, const warnings *sink, cJSON *out,
                               rs_error *error) {
    model loaded;
    bool ok = model_decode(file, threads, sink, &loaded, error);
    if (ok && loaded.instances.count)
        describe_meshes(&loaded, out);
    else if (ok)
        ok = describe_points(points_open_cloud(loaded.cloud, file->path, error), file->path, out, error);
    model_free(&loaded);
    return ok;
}

static bool describe_model(const options *given, const warnings *sink, cJSON *out, rs_error *error) {
    const uint32_t threads = option_threads(given);
    input_file file;
    bool ok = file_open(given->files.items[0], &file, error);
    file.grid_name = option_text(given, "--grid");
    ok = ok && grid_check_name(&file, error) && describe_voxel_file(&file, threads, sink, out, error) &&
         (out->child || describe_mesh_file(&file, threads, sink, out, error));
    file_close(&file);
    return ok;
}

static bool describe_scene(const options *given, const warnings *sink, cJSON *out, rs_error *error) {
    scene layers = {0}, all = {0};
    compiled_scene built = {0};
    model_summary summary;
    const rs_scene_request request = inputs_scene_request(given);
    const char *written = option_text(given, "--write-scene");
    const compile_options how = {.threads = option_threads(given), .sink = sink};
    const bool read = inputs_read(&request, &layers, error) && inputs_check_written_scene(written, error) &&
                      scene_finish(&layers, &how, &all, &built, &(uint32_t){0}, error) &&
                      inputs_write_scene(written, &all, error) && scene_summarize(&built, &summary, error);
    if (read) {
        const scene_node *render = scene_single(&all, NODE_RENDER);
        add_kind(out, "scene", NULL);
        json_add_numbers(out, "size",
                         (const double[]){node_number(render, "width"), node_number(render, "height")}, 2);
        add_count(out, "samples", (uint64_t)node_number(render, "samples"));
        add_count(out, "objects", all.nodes[NODE_OBJECT].count);
        add_count(out, "lights", built.lights.count);
        add_count(out, "octrees", built.octrees.count);
        add_count(out, "frames", built.frame_count);
        add_geometry(out, &summary, built.meshes.count, built.instances.count, built.materials.count,
                     built.images.count);
    }
    compiled_scene_free(&built);
    scene_free(&all);
    scene_free(&layers);
    return read;
}

/* A name comes from a file, and must not steer the terminal. */
static void print_name(const char *name) {
    fputs(" '", stdout);
    for (; *name; name++)
        putchar(iscntrl((unsigned char)*name) ? '?' : *name);
    putchar('\'');
}

static void print_report(const cJSON *found) {
    for (const cJSON *fact = found->child; fact; fact = fact->next) {
        if (cJSON_IsArray(fact) && !fact->child)
            continue;
        printf("%-14s", fact->string);
        if (cJSON_IsString(fact))
            printf(" %s", fact->valuestring);
        else if (cJSON_IsNumber(fact))
            printf(" %.12g", fact->valuedouble);
        for (const cJSON *item = fact->child; item; item = item->next)
            if (cJSON_IsString(item))
                print_name(item->valuestring);
            else
                printf(" %.12g", item->valuedouble);
        putchar('\n');
    }
}

static bool run_info(const options *given, rs_error *error) {
    if (!given->files.count)
        return FAIL_INPUT(error, "no input file; try 'render info scenes/box.ini'");
    bool (*describe)(const options *, const warnings *, cJSON *, rs_error *) = describe_scene;
    const bool shapes_a_scene = given->overrides.count > option_given(given, "--grid") ||
                                option_given(given, "--write-scene") || option_given(given, "--up") ||
                                option_given(given, "--environment") || option_given(given, "--animate") ||
                                option_given(given, "--variant");
    if (given->files.count == 1 && !shapes_a_scene) {
        const char *path = given->files.items[0];
        if (model_is_known(path))
            describe = describe_model;
        else if (!path_has_extension(path, "ini") && image_is_known(path))
            describe = describe_image;
    }
    cJSON *found = cJSON_CreateObject();
    const bool described = (found || FAIL_MEMORY(error, "the report")) &&
                           describe(given, &scope_current()->sink, found, error) &&
                           scope_check_strict(scope_current(), option_given(given, "--strict"), error);
    if (described && option_given(given, "--json"))
        return console_json(found, error);
    if (described)
        print_report(found);
    cJSON_Delete(found);
    return described;
}

static const option_schema info_options[] = {JSON_OPTION, STRICT_OPTION, THREADS_OPTION, {0}};

const command info_command = {"info",
                              "FILE... [options]",
                              "Checks and describes any file that can be read.",
                              {{info_options, scene_options}},
                              run_info};
