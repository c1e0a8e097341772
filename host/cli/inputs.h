/* Turns the options that several commands share into the library's requests. */
#ifndef HOST_CLI_INPUTS_H
#define HOST_CLI_INPUTS_H

#include "host/cli/options.h"

/* The options that shape the scene, for every command that reads one. */
extern const option_schema scene_options[];

rs_scene_request inputs_scene_request(const options *given);

bool inputs_open_renderer(const options *given, rs_renderer **renderer, rs_error *error);

#endif
