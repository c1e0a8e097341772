#include "plugins/sdk/scene/features.h"

#include "plugins/sdk/film/film.h"
#include "plugins/sdk/scene/pack.h"

#include "kernel_src/film/view_transform.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#define MOST_FEATURES 512
#define LONGEST_FEATURE 80

#define VIEW_FEATURE(constant, name) ("view_transform." name),
static const char *const plain_features[] = {"geometry.octree",
                                             "grid.sparse",
                                             "geometry.splats",
                                             "mesh.position",
                                             "mesh.normal",
                                             "mesh.tangent",
                                             "mesh.uv0",
                                             "mesh.uv1",
                                             "mesh.uv2",
                                             "mesh.uv3",
                                             "mesh.color",
                                             "motion.camera",
                                             "motion.instance",
                                             "motion.light",
                                             "motion.position",
                                             "motion.normal",
                                             RS_VIEW_TRANSFORMS(VIEW_FEATURE)};

static const rs_node_kind *const node_kinds[] = {
    &rs_integrator_nodes, &rs_filter_nodes,  &rs_camera_nodes, &rs_world_nodes,  &rs_light_nodes,
    &rs_material_nodes,   &rs_texture_nodes, &rs_object_nodes, &rs_volume_nodes, &rs_streaming_nodes};

static char texts[MOST_FEATURES][LONGEST_FEATURE];
static const char *features[MOST_FEATURES];
static size_t feature_count;

static void add_joined(const char *stem, const char *separator, const char *ending) {
    assert(feature_count < MOST_FEATURES);
    const int length = snprintf(texts[feature_count], LONGEST_FEATURE, "%s%s%s", stem, separator, ending);
    assert(length < LONGEST_FEATURE);
    (void)length;
    features[feature_count] = texts[feature_count];
    feature_count++;
}

static void add_feature(const char *name) {
    add_joined(name, "", "");
}

static void list_features(void) {
    for (size_t i = 0; i < RS_COUNT(plain_features); i++)
        add_feature(plain_features[i]);
    rs_film_list_features(add_joined);
    for (size_t i = 0; i < RS_COUNT(node_kinds); i++)
        rs_node_list_features(node_kinds[i], add_feature);
}

rs_array rs_features(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_features);
    return (rs_array){features, feature_count, sizeof features[0]};
}
