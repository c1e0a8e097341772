#include "host/session/names.h"

#include "host/base/path.h"
#include "host/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where a name's extension starts, with its dot, or else where the name ends. */
static const char *stem_end(const char *path) {
    return *path_extension(path) ? path_extension(path) - 1 : path + strlen(path);
}

/* A variant's name comes from a file, and must not lead to another folder. */
static void put_variant(FILE *text, const char *name) {
    for (const char *at = name; *at; at++)
        fputc(strchr("/\\", *at) || (unsigned char)*at < ' ' || (at == name && *at == '.') ? '_' : *at, text);
}

static bool put_field(FILE *text, span word, const name_fields *fields) {
    const char *name = path_name(fields->subject);
    char folder[PATH_MAX];
    if (span_is(word, "name"))
        fwrite(name, 1, (size_t)(stem_end(name) - name), text);
    else if (span_is(word, "ext"))
        fputs(path_extension(name), text);
    else if (span_is(word, "folder"))
        fputs(path_real_folder(fields->subject, folder) ? path_name(folder) : "", text);
    else if (span_is(word, "frame"))
        fprintf(text, "%04u", fields->frame);
    else if (span_is(word, "variant"))
        put_variant(text, fields->variant ? fields->variant : "default");
    else if (span_is(word, "shard"))
        fprintf(text, "%u", fields->shard);
    else
        return false;
    return true;
}

static bool gains_number(const char *pattern, const name_fields *fields) {
    return fields->numbered && !strcasestr(pattern, "{frame}");
}

static bool gains_variant(const char *pattern, const name_fields *fields) {
    return fields->variant_number && !strcasestr(pattern, "{variant}");
}

bool name_gains_field(const char *pattern, const name_fields *fields) {
    return gains_number(pattern, fields) || gains_variant(pattern, fields);
}

static void put_additions(FILE *text, const char *pattern, const name_fields *fields) {
    if (gains_variant(pattern, fields)) {
        fputc('_', text);
        put_variant(text, fields->variant);
    }
    if (fields->choice > 0)
        fputs(".render", text);
    if (fields->choice > 1)
        fprintf(text, "%u", fields->choice);
    if (gains_number(pattern, fields))
        fprintf(text, "_%04u", fields->frame);
}

static bool put_name(FILE *text, const char *pattern, const name_fields *fields, rs_error *error) {
    const char *additions_place = stem_end(pattern);
    for (const char *at = pattern;; at++) {
        if (at == additions_place)
            put_additions(text, pattern, fields);
        if (!*at)
            return true;
        span word = {at + 1, at + 1};
        while (*at == '{' && (*word.end | 0x20) >= 'a' && (*word.end | 0x20) <= 'z')
            word.end++;
        if (span_is_empty(word) || *word.end != '}')
            fputc(*at, text);
        else if (put_field(text, word, fields))
            at = word.end;
        else
            return FAIL_INPUT(
                error,
                "%s: unknown field {%.*s}; known: {name}, {ext}, {folder}, {frame}, {shard}, {variant}",
                pattern, SPAN_FORMAT(word));
    }
}

bool name_expand(const char *pattern, const name_fields *fields, arena *memory, const char **name,
                 rs_error *error) {
    char *expanded = NULL;
    size_t size;
    FILE *text = open_memstream(&expanded, &size);
    if (!text)
        return FAIL_MEMORY(error, "a file's name");
    const bool known = put_name(text, pattern, fields, error);
    *name = fclose(text) == 0 && expanded ? arena_text(memory, expanded) : NULL;
    free(expanded);
    return known && (*name || FAIL_MEMORY(error, "a file's name"));
}
