/* Finds and parses MTL files. */
#include "host/base/number.h"
#include "host/formats/obj/mtl.h"

#include <math.h>
#include <string.h>

typedef struct mtl_reader {
    obj_text text;
    mtl_library *library;
    mtl_material *material; /* NULL before the first. */
    bool says_blender;
} mtl_reader;

/* The statements that give each key a value, and a map. Blender writes metalness as a reflection map. */
static const struct {
    const char *name, *map_names;
} keys[MTL_KEY_COUNT] = {
    [MTL_KA] = {"Ka", "map_Ka"},
    [MTL_KD] = {"Kd", "map_Kd"},
    [MTL_KS] = {"Ks", "map_Ks"},
    [MTL_KE] = {"Ke", "map_Ke"},
    [MTL_NS] = {"Ns", "map_Ns"},
    [MTL_NI] = {"Ni", ""},
    [MTL_D] = {"d", "map_d"},
    [MTL_TR] = {"Tr", ""},
    [MTL_ILLUM] = {"illum", ""},
    [MTL_PR] = {"Pr", "map_Pr"},
    [MTL_PM] = {"Pm", "map_Pm map_refl"},
    [MTL_PS] = {"Ps", "map_Ps"},
    [MTL_PC] = {"Pc", "map_Pc"},
    [MTL_PCR] = {"Pcr", "map_Pcr"},
    [MTL_ANISO] = {"aniso", ""},
    [MTL_ANISOR] = {"anisor", ""},
    [MTL_TF] = {"Tf", ""},
    [MTL_NORM] = {"", "norm map_Kn"},
    [MTL_BUMP] = {"", "bump map_bump"},
};

/* Keys that are not rendered, with the value at which nothing is lost. NaN stands for any. */
static const struct {
    const char *name;
    double neutral;
} unused_keys[] = {{"sharpness", NAN}, {"Kt", 0}};

/* The options of a map that are not rendered. */
static const struct {
    const char *name;
    size_t words;
    const char *neutral; /* The words at which nothing is lost; NULL for any. */
} map_options[] = {{"-blendu", 1, NULL}, {"-blendv", 1, NULL},       {"-boost", 1, NULL}, {"-cc", 1, NULL},
                   {"-texres", 1, NULL}, {"-colorspace", 1, "sRGB"}, {"-type", 1, ""},    {"-mm", 2, "0 1"}};

/* Ambient light is a rasteriser's stand-in for what is traced here, so any form of it will do. */
static void read_ambient(mtl_reader *reader) {
    span rest = reader->text.arguments;
    double *values = reader->material->values[MTL_KA];
    reader->material->has[MTL_KA] = next_double(&rest, values) && is_coordinate(*values);
    values[0] = fmax(values[0], 0);
    for (size_t i = 1; i < 3; i++)
        if (!next_double(&rest, &values[i]))
            values[i] = values[0];
}

static bool read_value(mtl_reader *reader, mtl_key key) {
    if (key == MTL_KA) {
        read_ambient(reader);
        return true;
    }
    span rest = reader->text.arguments;
    const span form = span_next_word(&rest);
    if (span_is(form, "spectral") || span_is(form, "xyz") || span_is(form, "-halo")) {
        WARN_STATEMENT(&reader->text, "'%s %.*s' is left out", keys[key].name, SPAN_FORMAT(form));
        return true;
    }
    double values[4];
    size_t count;
    if (!obj_read_numbers(&reader->text, values, 1, COUNT_OF(values), &count))
        return false;
    if (count == 2)
        return FAIL_STATEMENT(&reader->text, "'%s' needs one number or three", keys[key].name);
    for (size_t i = 0; i < 3; i++) {
        const double value = values[count == 1 ? 0 : i];
        if (!is_coordinate(value))
            return FAIL_STATEMENT(&reader->text, "'%s' is NaN, infinite or beyond 1e18", keys[key].name);
        reader->material->values[key][i] = fmax(value, 0);
    }
    reader->material->has[key] = true;
    return true;
}

static bool take_choice(span option, span *rest, mtl_map *map) {
    if (span_is(option, "-clamp")) {
        map->clamps = span_is(span_next_word(rest), "on");
    } else if (span_is(option, "-imfchan")) {
        static const char *const channels[] = {[CHANNEL_RED] = "r", "g", "b", "m"};
        const span word = span_next_word(rest);
        for (int channel = CHANNEL_RED; channel <= CHANNEL_ALPHA; channel++)
            map->channel = span_is(word, channels[channel]) ? (uint16_t)channel : map->channel;
    } else {
        return false;
    }
    return true;
}

static bool words_agree(span a, span b) {
    double x, y;
    return parse_double(a, &x) && parse_double(b, &y) ? x == y : spans_match(a, b);
}

/* Takes one option off the front of `rest`, if it starts with one. */
static bool take_map_option(obj_text *text, span *rest, mtl_map *map) {
    span after = *rest;
    const span option = span_next_word(&after);
    double unused[3] = {0}, value;
    const bool is_factor = span_is(option, "-bm");
    double *numbers = span_is(option, "-s")   ? map->scale
                      : span_is(option, "-o") ? map->offset
                      : span_is(option, "-t") ? unused
                      : is_factor             ? &map->bump_factor
                                              : NULL;
    for (size_t i = 0; numbers && i < (is_factor ? 1 : 3) && next_double(&after, &value); i++)
        numbers[i] = is_coordinate(value) ? value : numbers[i];
    if (unused[0] != 0 || unused[1] != 0)
        WARN_STATEMENT(text, "the texture option '-t' is left out");
    bool known = numbers || take_choice(option, &after, map);
    for (size_t i = 0; i < COUNT_OF(map_options) && !known; i++) {
        known = span_is(option, map_options[i].name);
        span neutral = span_of(map_options[i].neutral ? map_options[i].neutral : "");
        for (size_t word = 0; known && word < map_options[i].words; word++) {
            const span argument = span_next_word(&after);
            if (map_options[i].neutral && !words_agree(argument, span_next_word(&neutral)))
                WARN_STATEMENT(text, "the texture option '%s' is left out", map_options[i].name);
        }
    }
    if (known)
        *rest = after;
    return known;
}

/* Options come before the file's name, but some programs write them after it. */
static bool read_map(mtl_reader *reader, mtl_map **out) {
    *out = NULL;
    mtl_map map = {.line = reader->text.scanner.line, .scale = {1, 1, 1}, .bump_factor = 1};
    span rest = obj_files_before_comment(reader->text.arguments);
    while (take_map_option(&reader->text, &rest, &map)) {
    }
    span name = span_next_word(&rest);
    while (!span_is_empty(rest) && !take_map_option(&reader->text, &rest, &map))
        name.end = span_next_word(&rest).end;
    while (take_map_option(&reader->text, &rest, &map)) {
    }
    if (span_is_empty(span_unquote(name)))
        return true;
    map.name = blocks_keep(&reader->library->blocks, span_copy(span_unquote(name)));
    *out = map.name ? blocks_keep(&reader->library->blocks, malloc(sizeof map)) : NULL;
    return import_allocated(reader->text.job, *out && memcpy(*out, &map, sizeof map));
}

static bool begin_material(mtl_reader *reader) {
    mtl_library *library = reader->library;
    const span name = span_unquote(reader->text.arguments);
    const span bare_name = span_unquote(obj_before_comment(reader->text.arguments));
    const mtl_material material = {.path = reader->text.file->path,
                                   .line = reader->text.scanner.line,
                                   .says_blender = reader->says_blender};
    const uint32_t index = (uint32_t)library->materials.count;
    if (string_map_get(&library->materials_by_name, name, NULL))
        WARN_STATEMENT(&reader->text, "material '%.*s' is defined again; the last one is used",
                       SPAN_FORMAT(name));
    if (!ARRAY_PUSH(&library->materials, material) ||
        !string_map_put(&library->materials_by_name, name, index) ||
        (bare_name.end != name.end && !string_map_put(&library->materials_by_bare_name, bare_name, index)))
        return import_allocated(reader->text.job, false);
    reader->material = &library->materials.data[library->materials.count - 1];
    return true;
}

const mtl_material *mtl_find(const mtl_library *library, span *name) {
    const span whole = span_unquote(*name), bare = span_unquote(obj_before_comment(*name));
    uint32_t index;
    if (string_map_get(&library->materials_by_name, whole, &index)) {
        *name = whole;
        return &library->materials.data[index];
    }
    *name = bare;
    return string_map_get(&library->materials_by_name, bare, &index) ||
                   string_map_get(&library->materials_by_bare_name, bare, &index)
               ? &library->materials.data[index]
               : NULL;
}

static bool loses_nothing(span keyword, span arguments) {
    for (size_t i = 0; i < COUNT_OF(unused_keys); i++) {
        if (!span_is(keyword, unused_keys[i].name))
            continue;
        bool neutral = true;
        for (double value; next_double(&arguments, &value);)
            neutral = neutral && value == unused_keys[i].neutral;
        return neutral || isnan(unused_keys[i].neutral);
    }
    return false;
}

static bool read_statement(void *context) {
    mtl_reader *reader = context;
    const span keyword = reader->text.keyword;
    if (span_is(keyword, "newmtl"))
        return begin_material(reader);
    if (!reader->material) {
        WARN_STATEMENT(&reader->text, "what comes before the first 'newmtl' is left out");
        return true;
    }
    for (mtl_key key = 0; key < MTL_KEY_COUNT; key++) {
        if (span_is(keyword, keys[key].name))
            return read_value(reader, key);
        if (span_place(keyword, keys[key].map_names))
            return read_map(reader, &reader->material->maps[key]);
    }
    if (!loses_nothing(keyword, reader->text.arguments))
        WARN_STATEMENT(&reader->text, "'%.*s' is not rendered, and is left out", SPAN_FORMAT(keyword));
    return true;
}

/* As in "# Blender 4.2.0 MTL File: 'a.blend'". */
static bool says_blender(const input_file *file) {
    line_scanner lines = scanner_over(file->data, file->size);
    for (span line; scanner_next_line(&lines, &line) && obj_at_end(&(span){line.at, line.end});)
        if (memmem(line.at, span_length(line), "Blender", strlen("Blender")))
            return true;
    return false;
}

/* Takes over `path`. */
static bool read_library(mtl_library *library, obj_text *statement, char *path) {
    if (!import_allocated(statement->job, blocks_keep(&library->blocks, path)))
        return false;
    if (string_map_get(&library->paths_read, span_of(path), NULL))
        return true;
    if (!string_map_put(&library->paths_read, span_of(path), 0))
        return import_allocated(statement->job, false);
    input_file file;
    rs_error cause = NO_ERROR;
    if (!file_open(path, &file, &cause)) {
        WARN_STATEMENT(statement, "materials are left out: %s", cause.message);
        library->incomplete = true;
        return true;
    }
    mtl_reader reader = {.text = {.job = statement->job, .file = &file}, .library = library};
    bool ok = file_decode_text(&file, statement->job->error);
    reader.says_blender = ok && says_blender(&file);
    ok = ok && obj_read_statements(&reader.text, read_statement, &reader);
    file_close(&file);
    return ok;
}

/* Takes one name off a list, where it ends with ".mtl" and may hold spaces, bare or after a backslash. */
static bool take_library_path(const obj_text *statement, span *list, char **path) {
    span name = span_next_word(list);
    while (!span_is_empty(*list) &&
           !(span_length(span_unquote(name)) >= 4 &&
             span_is((span){span_unquote(name).end - 4, span_unquote(name).end}, ".mtl")))
        name.end = span_next_word(list).end;
    char *written = span_copy(span_unquote(name));
    if (!written)
        return import_allocated(statement->job, false);
    size_t length = 0;
    for (const char *c = written; *c; c++)
        if (c[0] != '\\' || c[1] != ' ')
            written[length++] = *c;
    written[length] = '\0';
    const bool found = import_find_file(statement->job, statement->file->path, statement->scanner.line,
                                        span_of(written), path);
    free(written);
    return found;
}

bool mtl_read_libraries(mtl_library *library, obj_text *statement) {
    char *path = NULL;
    for (span list = obj_files_before_comment(statement->arguments); !span_is_empty(list);)
        if (!take_library_path(statement, &list, &path) || !read_library(library, statement, path))
            return false;
    return true;
}

void mtl_free(mtl_library *library) {
    ARRAY_FREE(&library->materials);
    blocks_free(&library->blocks);
    string_map_free(&library->paths_read);
    string_map_free(&library->materials_by_name);
    string_map_free(&library->materials_by_bare_name);
}
