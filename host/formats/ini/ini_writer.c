/* Writes a scene as a scene file, in the order of the table of keys. */
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/formats/ini/ini.h"

#include <string.h>

typedef struct writer {
    const scene *all;
    FILE *stream;
    const char *path;       /* Of the file being written. */
    const char *unwritable; /* Text that a scene file has no way to hold, if any was met. */
} writer;

/* For within double quotes. */
static void write_escaped(writer *out, const char *text, const char *whole) {
    for (; *text; text++) {
        if (*text == '\n' || *text == '\r')
            out->unwritable = whole;
        if (*text == '"')
            fputc('"', out->stream);
        fputc(*text, out->stream);
    }
}

/* Relative, so that the two can move together, unless they share only the root. */
static void write_path(writer *out, const char *path) {
    char *relative = path_relative(out->path, path, false);
    write_escaped(out, relative ? relative : path, path);
    free(relative);
}

static void write_value(writer *out, const scene_value *value) {
    const bool is_path = value_names_file(out->all, value);
    const char *text = is_path ? value->text : value->written;
    const bool has_edge_spaces = span_length(span_trim(span_of(text))) != strlen(text);
    const char *quote = is_path || has_edge_spaces || strpbrk(text, "#;'\"\xa0") ? "\"" : "";
    fprintf(out->stream, "%s = %s", value->name, quote);
    if (is_path)
        write_path(out, text);
    else
        write_escaped(out, text, text);
    fprintf(out->stream, "%s\n", quote);
}

static void write_section(writer *out, const scene_node *source) {
    if (!source->first && !*source->name)
        return;
    if (strpbrk(source->name, "]\r\n"))
        out->unwritable = source->name;
    fprintf(out->stream, "\n[%s%s%s]\n", kind_schemas[source->kind].name, *source->name ? " " : "",
            source->name);
    FOR_KEYS (key, source->kind) {
        const scene_value *value = node_given(source, key->name);
        /* In one file, keys that exclude each other must not meet. */
        if (value && value->key == key && !node_overrides(source, value))
            write_value(out, value);
    }
    for (const scene_value *value = source->first; value; value = value->next)
        if (!value->key)
            write_value(out, value);
}

bool ini_write_scene(const scene *all, const char *path, rs_error *error) {
    output_file file;
    if (!output_open(path, &file, error))
        return false;
    writer out = {.all = all, .stream = file.stream, .path = path};
    fputs("# A raysplit scene. Its keys are described in docs/scenes.md.\n", file.stream);
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++)
        for (size_t i = 0; i < all->nodes[kind].count; i++)
            write_section(&out, &all->nodes[kind].data[i]);
    if (!out.unwritable)
        return output_commit(&file, error);
    output_abandon(&file);
    return FAIL_INPUT(error,
                      "%s: a scene file cannot hold '%.200s', for its line break or its ']'; rename that",
                      path, out.unwritable);
}
