/* For tests of readers and writers: a scratch working folder, files in it, and captured warnings. */
#ifndef TESTS_UNIT_HOST_FILES_H
#define TESTS_UNIT_HOST_FILES_H

#include "host/import/import.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char scratch_folder[] = "/tmp/raysplit-test-XXXXXX";
static char warned[8192];

static inline void enter_scratch(void) {
    cr_assert(mkdtemp(scratch_folder) && chdir(scratch_folder) == 0);
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static inline void leave_scratch(void) {
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static inline void put_bytes(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    cr_assert(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
}

static inline void put_text(const char *path, const char *text) {
    put_bytes(path, text, strlen(text));
}

/* One row of pixels. */
static inline void put_png(const char *path, uint32_t width, uint32_t format, const char *pixels) {
    png_image png = {.version = PNG_IMAGE_VERSION, .width = width, .height = 1, .format = format};
    cr_assert(png_image_write_to_file(&png, path, 0, pixels, 0, NULL));
}

/* The material in one of the first instance's slots. */
static inline const scene_node *material_of(const model *loaded, size_t slot) {
    return model_node(loaded, NODE_MATERIAL, loaded->instances.data->materials.data[slot]);
}

static inline const scene_value *parameter(const model *loaded, size_t slot, const char *name) {
    return node_given(material_of(loaded, slot), name);
}

static inline const scene_node *texture_of(const model *loaded, size_t slot, const char *input) {
    const uint32_t texture = node_texture(material_of(loaded, slot), input);
    cr_assert(texture < model_count(loaded, NODE_TEXTURE), "'%s' has no texture", input);
    return model_node(loaded, NODE_TEXTURE, texture);
}

static inline const image *image_of(const model *loaded, size_t slot, const char *input) {
    return &loaded->images.data[(size_t)node_number(texture_of(loaded, slot, input), "image")];
}

static inline const scene_value *texture_parameter(const model *loaded, size_t slot, const char *input,
                                                   const char *name) {
    return node_given(texture_of(loaded, slot, input), name);
}

static inline size_t count_values(const scene_node *node) {
    size_t count = 0;
    for (const scene_value *value = node->first; value; value = value->next)
        count++;
    return count;
}

static inline void note_warning(void *context, const char *message) {
    (void)context;
    snprintf(warned + strlen(warned), sizeof warned - strlen(warned), "%s\n", message);
}

static inline const warnings *fresh_warnings(void) {
    static const warnings sink = {note_warning, NULL};
    warned[0] = '\0';
    return &sink;
}

/* Loads a model, and checks its count of triangles and its area. */
static inline model expect_model(const char *path, uint64_t triangles, double area) {
    model loaded;
    rs_error error = NO_ERROR;
    cr_assert(model_load(path, NULL, NULL, 1, fresh_warnings(), &loaded, &error), "%s", error.message);
    const model_summary summary = model_summarize(&loaded);
    cr_assert_eq(summary.triangles, triangles);
    cr_assert(fabs(summary.area - area) <= 1e-5 * area, "area %.9g, not %.9g", summary.area, area);
    return loaded;
}

static inline void expect_shape(const char *path, uint64_t triangles, double area) {
    model loaded = expect_model(path, triangles, area);
    model_free(&loaded);
}

static inline void expect_refusal(const char *path, const char *cause) {
    model loaded;
    rs_error error = NO_ERROR;
    cr_assert(!model_load(path, NULL, NULL, 1, NULL, &loaded, &error), "expected '%s'", cause);
    cr_assert(error.kind == RS_ERROR_INPUT && strstr(error.message, cause), "%s", error.message);
}

/* Refuses each cut of the file that has fewer than `harmless` bytes. */
static inline void expect_cuts_refused(const char *path, const void *bytes, size_t harmless) {
    for (size_t size = 0; size < harmless; size++) {
        put_bytes(path, bytes, size);
        expect_refusal(path, path);
    }
}

#endif
