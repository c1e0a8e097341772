/* `render info`: reads a scene, a model or an image as a render would, and describes it. */
#include "host/base/json_writer.h"
#include "host/base/path.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/cli/inputs.h"
#include "host/scene/scene.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_FACTS = 24
};

typedef struct fact {
    const char *name;
    size_t count;
    double values[3];
} fact;

typedef struct report {
    const char *kind;
    size_t count;
    fact facts[MAX_FACTS];
} report;

static void add_numbers(report *out, const char *name, const double *values, size_t count) {
    assert(out->count < MAX_FACTS && count <= 3);
    fact *added = &out->facts[out->count++];
    *added = (fact){.name = name, .count = count};
    memcpy(added->values, values, count * sizeof *values);
}

static void add_count(report *out, const char *name, uint64_t count) {
    add_numbers(out, name, &(double){(double)count}, 1);
}

static void add_geometry(report *out, const model_summary *summary, size_t meshes, size_t instances,
                         size_t materials, size_t images) {
    add_count(out, "triangles", summary->triangles);
    add_numbers(out, "area", &summary->area, 1);
    if (summary->triangles) {
        add_numbers(out, "bounds_min", summary->bounds_min, 3);
        add_numbers(out, "bounds_max", summary->bounds_max, 3);
    }
    add_count(out, "meshes", meshes);
    add_count(out, "instances", instances);
    add_count(out, "materials", materials);
    add_count(out, "images", images);
}

static bool describe_image(const options *given, const warnings *sink, report *out, rs_error *error) {
    image picture;
    if (!image_load_raw(given->files.items[0], option_threads(given), &picture, error))
        return false;
    const image_summary summary = image_summarize(&picture);
    out->kind = "image";
    add_numbers(out, "size", summary.size, 2);
    add_count(out, "channels", picture.channels);
    add_numbers(out, "mean_rgb", summary.mean_rgb, 3);
    image_clean(&picture, given->files.items[0], sink);
    image_free(&picture);
    return true;
}

static bool describe_model(const options *given, const warnings *sink, report *out, rs_error *error) {
    model loaded;
    if (!model_load(given->files.items[0], option_threads(given), sink, &loaded, error))
        return false;
    const model_summary summary = model_summarize(&loaded);
    out->kind = "mesh";
    add_geometry(out, &summary, loaded.meshes.count, loaded.instances.count, loaded.materials.count,
                 loaded.images.count);
    model_free(&loaded);
    return true;
}

static bool describe_scene(const options *given, const warnings *sink, report *out, rs_error *error) {
    settings all;
    scene built = {0};
    model_summary summary;
    const bool read = inputs_read(given, &all, error) &&
                      scene_build(&all, option_threads(given), sink, &built, error) &&
                      scene_summarize(&built, &summary, error);
    if (read) {
        const section *render = settings_section(&all, SECTION_RENDER);
        out->kind = "scene";
        add_numbers(out, "size",
                    (const double[]){section_number(render, "width"), section_number(render, "height")}, 2);
        add_count(out, "samples", (uint64_t)section_number(render, "samples"));
        add_count(out, "objects", all.sections[SECTION_OBJECT].count);
        add_count(out, "lights", built.lights.count);
        add_geometry(out, &summary, built.meshes.count, built.instances.count, built.materials.count,
                     built.images.count);
    }
    scene_free(&built);
    settings_free(&all);
    return read;
}

static void write_report(const report *found) {
    json_writer json = {.stream = stdout};
    json_begin_object(&json, NULL);
    json_string(&json, "kind", found->kind);
    for (const fact *item = found->facts; item < found->facts + found->count; item++)
        if (item->count == 1)
            json_number(&json, item->name, item->values[0]);
        else
            json_numbers(&json, item->name, item->values, item->count);
    json_end_object(&json);
}

static void print_report(const report *found) {
    printf("%-11s %s\n", "kind", found->kind);
    for (const fact *item = found->facts; item < found->facts + found->count; item++) {
        printf("%-11s", item->name);
        for (size_t i = 0; i < item->count; i++)
            printf(" %.10g", item->values[i]);
        putchar('\n');
    }
}

static bool run_info(const options *given, rs_error *error) {
    bool (*describe)(const options *, const warnings *, report *, rs_error *) = describe_scene;
    if (given->files.count == 1 && !given->overrides) {
        const char *path = given->files.items[0];
        if (model_is_known(path))
            describe = describe_model;
        else if (!path_has_extension(path, "ini") && image_is_known(path))
            describe = describe_image;
    }
    atomic_size_t warning_count = 0;
    const warnings sink = console_warnings(&warning_count);
    report found = {0};
    if (!describe(given, &sink, &found, error) ||
        !console_check_strict(option_given(given, "--strict"), warning_count, error))
        return false;
    if (option_given(given, "--json"))
        write_report(&found);
    else
        print_report(&found);
    return true;
}

static const option_schema info_options[] = {JSON_OPTION, STRICT_OPTION, THREADS_OPTION, {0}};

const command info_command = {"info",
                              "FILE... [options]",
                              "Checks and describes any file that can be read.",
                              {{info_options, scene_options}},
                              run_info};
