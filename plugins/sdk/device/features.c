#include "plugins/sdk/device/features.h"

#include "plugins/sdk/scene/pack.h"

#include "kernel_src/film/view_transform.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#define MOST_FEATURES 512
#define LONGEST_FEATURE 80

#define VIEW_FEATURE(constant, name) "view_transform." name,
static const char *const plain_features[] = {
    "mesh.position", "mesh.normal",  "mesh.uv0",
    "mesh.color",    "film.samples", "film.red",
    "film.green",    "film.blue",    RS_VIEW_TRANSFORMS(VIEW_FEATURE)};

static const rs_node_kind *const node_kinds[] = {&rs_integrator_nodes, &rs_filter_nodes, &rs_camera_nodes,
                                                 &rs_world_nodes,      &rs_light_nodes,  &rs_material_nodes,
                                                 &rs_texture_nodes};

static char texts[MOST_FEATURES][LONGEST_FEATURE];
static const char *features[MOST_FEATURES];
static size_t feature_count;

static void add_feature(const char *stem, const char *separator, const char *ending) {
    assert(feature_count < MOST_FEATURES);
    const int length = snprintf(texts[feature_count], LONGEST_FEATURE, "%s%s%s", stem, separator, ending);
    assert(length < LONGEST_FEATURE);
    (void)length;
    features[feature_count] = texts[feature_count];
    feature_count++;
}

static void add_node_features(const char *kind, const rs_node_type *type) {
    add_feature(kind, ".", type->name);
    const char *node = features[feature_count - 1];
    for (const rs_parameter_spec *spec = type->parameters; spec && spec->name; spec++) {
        add_feature(node, ".", spec->name);
        if (spec->texture_offset != 0)
            add_feature(features[feature_count - 1], ":", "texture");
    }
}

static void list_features(void) {
    for (size_t i = 0; i < RS_COUNT(plain_features); i++)
        add_feature(plain_features[i], "", "");
    for (size_t i = 0; i < RS_COUNT(node_kinds); i++)
        for (const rs_node_type *type = node_kinds[i]->types; type->name; type++)
            add_node_features(node_kinds[i]->name, type);
}

rs_array rs_features(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_features);
    return (rs_array){features, feature_count, sizeof features[0]};
}
