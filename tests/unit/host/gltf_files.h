/* Builds small glTF files. JSON is written with single quotes, and accessors are numbered as they are added.
 */
#ifndef TESTS_UNIT_HOST_GLTF_FILES_H
#define TESTS_UNIT_HOST_GLTF_FILES_H

#include "files.h"

static struct {
    uint8_t bytes[4096];
    size_t size, count;
    char views[2048], accessors[2048];
} gltf;

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

/* Adds a view and an accessor of the same number. Either may get more members, each after a comma. */
static inline void add_data(const void *bytes, size_t size, const char *view, const char *accessor) {
    const char *comma = gltf.count ? "," : "";
    APPEND(gltf.views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", comma, gltf.size, size, view);
    APPEND(gltf.accessors, "%s{'bufferView':%zu,%s}", comma, gltf.count++, accessor);
    memcpy(gltf.bytes + gltf.size, bytes, size);
    gltf.size += (size + 3) / 4 * 4;
}

static inline void add_values(const void *bytes, size_t size, size_t value_count, int type, size_t width,
                              const char *more) {
    char accessor[256];
    snprintf(
        accessor, sizeof accessor, "'componentType':%d,'count':%zu,'type':'%s'%s", type, value_count / width,
        width == 16 ? "MAT4" : (const char *[]){"SCALAR", "VEC2", "VEC3", "VEC4"}[(width - 1) % 4], more);
    add_data(bytes, size, "", accessor);
}

#define ADD(c_type, type, width, more, ...)                              \
    add_values((c_type[]){__VA_ARGS__}, sizeof((c_type[]){__VA_ARGS__}), \
               COUNT_OF(((c_type[]){__VA_ARGS__})), type, width, more)
#define FLOATS(width, ...) ADD(float, 5126, width, "", __VA_ARGS__)
#define BYTES(width, ...) ADD(uint8_t, 5121, width, "", __VA_ARGS__)
#define NORMALIZED ",'normalized':true"

/* Accessor 0 is always this triangle, of area 1/2. */
static inline void start_gltf(void) {
    enter_scratch();
    FLOATS(3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"
#define TRIANGLE MESH("'attributes':{'POSITION':0}")
#define ONE_NODE "'nodes':[{'mesh':0}]"

static inline void put_json(const char *path, const char *text) {
    char *copy = strdup(text);
    for (char *c = copy; (c = strchr(c, '\''));)
        *c = '"';
    put_text(path, copy);
    free(copy);
}

/* Writes a.gltf, whose buffer has that URI, and "a b.bin". */
static inline void put_gltf_at(const char *uri, const char *members) {
    char text[16384] = "";
    APPEND(text,
           "{'asset':{'version':'2.0'},%s,'buffers':[{'byteLength':%zu%s%s%s}],'bufferViews':[%s],'accessors'"
           ":[%s]}",
           members, gltf.size, uri ? ",'uri':'" : "", uri ? uri : "", uri ? "'" : "", gltf.views,
           gltf.accessors);
    put_json("a.gltf", text);
    put_bytes("a b.bin", gltf.bytes, gltf.size);
}

static inline void put_gltf(const char *members) {
    put_gltf_at("a%20b.bin", members);
}

static inline model expect_gltf(const char *members, uint64_t triangles, double area) {
    put_gltf(members);
    return expect_model("a.gltf", triangles, area);
}

static inline void expect_near(const double *values, const double *expected, size_t count, int line) {
    for (size_t i = 0; i < count; i++)
        cr_assert(fabs(values[i] - expected[i]) < 1e-4, "line %d: value %zu is %g, not %g", line, i,
                  values[i], expected[i]);
}

#define EXPECT_NEAR(values, ...) \
    expect_near(values, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})), __LINE__)

/* Where a vertex of an instance lies; good until the next call. */
static inline const double *placed(const model *loaded, size_t instance, size_t vertex) {
    static double point[3];
    const model_instance *part = &loaded->instances.data[instance];
    const float *local = loaded->meshes.data[part->mesh].positions + 3 * vertex;
    for (size_t i = 0; i < 3; i++) {
        const double *row = part->to_model[i];
        point[i] = row[0] * local[0] + row[1] * local[1] + row[2] * local[2] + row[3];
    }
    return point;
}

#endif
