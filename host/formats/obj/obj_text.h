/* The syntax that OBJ and MTL files share: a keyword and its arguments on each line. */
#ifndef HOST_FORMATS_OBJ_OBJ_TEXT_H
#define HOST_FORMATS_OBJ_OBJ_TEXT_H

#include "host/formats/common/importer.h"

typedef struct obj_text {
    importer *job;
    input_file *file;
    line_scanner scanner;
    span keyword, arguments; /* Of the statement last read. */
    ARRAY(char) joined;      /* Holds a statement of several lines. */
    /* To save time, statements of this one letter may go unhandled, and be counted instead. */
    char skipped_keyword;
    size_t skipped_count;
} obj_text;

#define FAIL_STATEMENT(text, ...) \
    FAIL_IN_FILE((text)->job->error, (text)->file->path, (text)->scanner.line, __VA_ARGS__)
#define WARN_STATEMENT(text, ...) \
    import_warn_once((text)->job, (text)->file->path, (text)->scanner.line, __VA_ARGS__)

/* Calls `handle` for each statement, until it fails. Lines that end in a backslash are joined, and blank
 * lines and comments are skipped. Set `job` and `file` first. */
bool obj_read_statements(obj_text *text, bool (*handle)(void *context), void *context);

/* Whether only space or a comment is left. */
static inline bool obj_at_end(span *arguments) {
    span_skip_space(arguments);
    return span_is_empty(*arguments) || *arguments->at == '#';
}

/* Reads the rest of the statement as from `least` to `most` numbers, and counts them. */
bool obj_read_numbers(obj_text *text, double *values, size_t least, size_t most, size_t *count);

/* These take a comment off the end of a name, or of names of files. A # may also be part of one: in a name if
 * a digit follows, as in "Material #25", and in a file's if its extension is still to come. */
span obj_before_comment(span arguments);
span obj_files_before_comment(span arguments);

#endif
