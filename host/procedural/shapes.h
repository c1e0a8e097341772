/* The built-in shapes, which fit the unit cube around the origin, as models of one mesh. */
#ifndef HOST_PROCEDURAL_SHAPES_H
#define HOST_PROCEDURAL_SHAPES_H

#include "host/scene/model.h"

/* `name` is one of the words of an object's `shape`. model_free() is due even after a failure. */
bool shape_make(const char *name, model *out, rs_error *error);

#endif
