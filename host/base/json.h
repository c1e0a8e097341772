/* Reports are built with cJSON's own calls and the first three here, and printed by one of the next two. */
#ifndef HOST_BASE_JSON_H
#define HOST_BASE_JSON_H

#include "host/base/error.h"
#include "host/base/text.h"

#include <cJSON.h>

/* NULL text becomes null. */
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_numbers(cJSON *object, const char *key, const double *values, size_t count);

/* Returns the new object. */
cJSON *json_append_object(cJSON *array);

/* These delete `root`, and give valid JSON whatever bytes a name holds. The first returns text to free, or
 * NULL when memory runs out.  */
char *json_finish(cJSON *root);
bool json_write(cJSON *root, const char *path, rs_error *error);

/* Parses all of a file's text. NULL after a failure, whose message gives the path and the line. */
cJSON *json_parse(const char *path, span text, rs_error *error);

#endif
