/* Reads the tracks of a scene, which say where things are at other times than the frame's own. */
#ifndef SDK_SCENE_TRACKS_H
#define SDK_SCENE_TRACKS_H

#include "plugins/sdk/scene/pack.h"

/* Checks the order of the tracks, what they name and the number of their keys. */
bool rs_check_tracks(const rs_scene *scene, rs_error *error);

/* The keys of the track of that kind and index; none if there is no such track. */
rs_array rs_track_keys(rs_array tracks, uint32_t kind, uint64_t index);

/* A key of an instance's track, in the packed scene's units. */
void rs_track_map(const rs_packed_scene *packed, rs_array keys, uint64_t key, double map[3][4]);

/* An instance's record of motion in the tables. It is added if it is not there yet; NULL is a failure. */
rs_instance_motion *rs_motion_of(rs_packed_scene *packed, rs_instance_data *instance, rs_error *error);

/* Packs where the instances are in the next frame. */
bool rs_pack_next_frame(rs_packed_scene *packed, rs_error *error);

#endif
