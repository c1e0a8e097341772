/* Tells open sheets, such as panes, from the surfaces of solids, for formats that do not say which glass is.
 */
#ifndef HOST_FORMATS_OBJ_SHEETS_H
#define HOST_FORMATS_OBJ_SHEETS_H

#include "host/scene/model.h"

/* Clears each of the `chosen` slots unless its triangles form sheets. Several may close one solid together.
 * False when memory runs out. */
bool keep_only_sheets(const model_mesh *mesh, bool *chosen, size_t slot_count);

#endif
