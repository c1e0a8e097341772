/* Makes a scene ready for devices: checks it, adds the set-up that a bare model asks for, and compiles it. */
#ifndef HOST_SETUP_FINISH_H
#define HOST_SETUP_FINISH_H

#include "host/compile/compile.h"

/* Gives the first frame of `given`, which stays as it is and may then be edited or freed. `keys` gets a copy
 * of it with what the set-up adds, and must not move while `built` lives.
 *
 * The two are all zeros, or hold an earlier result. Then only models that are new or whose files have changed
 * are read, and if the scene has not been edited nothing happens. `changed` gains the RS_CHANGED_... by which
 * the new description differs from the earlier one. After a failure the two are empty. */
bool scene_finish(const scene *given, const compile_options *options, scene *keys, compiled_scene *built,
                  uint32_t *changed, rs_error *error);

#endif
