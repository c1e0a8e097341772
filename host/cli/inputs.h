/* Turns the files and overrides of the command line into checked settings. */
#ifndef HOST_CLI_INPUTS_H
#define HOST_CLI_INPUTS_H

#include "host/cli/options.h"
#include "host/scene/scene.h"

/* The options that shape the scene, for every command that reads one. */
extern const option_schema scene_options[];

/* Whether the file is rendered as a model, as against layered as a scene file. */
bool inputs_is_model(const char *path);

/* The model among the files, or else the first file. There must be one. */
const char *inputs_subject(const options *given);

/* scene_free() is due even after a failure. */
bool inputs_read(const options *given, scene *all, rs_error *error);

/* Serves --write-scene, if it was given; call it after scene_compile(). */
bool inputs_write_scene(const options *given, const scene *all, rs_error *error);

#endif
