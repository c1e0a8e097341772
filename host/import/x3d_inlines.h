/* X3D is the one converted format whose files can include others, by <Inline url="...">. assimp would read
 * those from anywhere, so they are judged before it starts. */
#ifndef HOST_IMPORT_X3D_INLINES_H
#define HOST_IMPORT_X3D_INLINES_H

#include "host/base/error.h"

/* Whether each file that the model includes, at any depth, is there as written and is the model's to read. */
bool x3d_check_inlines(const char *model_path, rs_error *error);

#endif
