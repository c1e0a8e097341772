/* Reads a glTF document's animations as the clips of its scene graph. */
#include "host/formats/gltf/reader.h"

/* Copies an accessor's values, once however many channels use them. */
static const float *read_keys(gltf_reader *reader, gltf_value index, size_t components, size_t *count) {
    const gltf_accessor *accessor = gltf_open_accessor(&reader->data, index, components, components);
    if (!accessor)
        return NULL;
    *count = accessor->count * components;
    float **keys = &reader->graph->keys.data[gltf_index(index, GLTF_ACCESSORS)];
    if (*keys)
        return *keys;
    *keys = gltf_allocate(&reader->data, &reader->graph->blocks, *count, sizeof **keys);
    for (size_t i = 0; *keys && i < *count; i++) {
        (*keys)[i] = (float)gltf_component(accessor, i / components, i % components);
        if (!is_coordinate((*keys)[i]))
            gltf_fail(index, "a key is NaN, infinite or beyond 1e18");
    }
    return reader->document->failed ? NULL : *keys;
}

static bool read_channel(gltf_reader *reader, gltf_value sampler, gltf_value target, uint32_t node_index) {
    graph_node *node = &reader->graph->nodes.data[node_index];
    graph_channel channel = {
        .clip = (uint32_t)reader->model->animation.clips.count,
        .node = node_index,
        .path = gltf_choice(gltf_need(target, "path"), "translation rotation scale weights"),
        .interpolation = gltf_choice(gltf_get(sampler, "interpolation"), "LINEAR STEP CUBICSPLINE")};
    const bool is_weights = channel.path == GRAPH_WEIGHTS;
    channel.width = is_weights ? node->weight_count : channel.path == GRAPH_ROTATION ? 4 : 3;
    if (channel.width == 0)
        return true;
    if (node->has_matrix && !is_weights) {
        GLTF_WARN(reader->document, "a node that has a 'matrix' cannot be animated, and stands still");
        return true;
    }
    size_t value_count = 0;
    channel.times = read_keys(reader, gltf_need(sampler, "input"), 1, &channel.key_count);
    channel.values =
        read_keys(reader, gltf_need(sampler, "output"), is_weights ? 1 : channel.width, &value_count);
    if (channel.key_count == 0 ||
        value_count != channel.key_count * channel.width * (channel.interpolation == GRAPH_CUBIC ? 3 : 1))
        return GLTF_FAIL(sampler, "%zu values do not suit %zu keys", value_count, channel.key_count);
    return gltf_allocated(reader->document, ARRAY_PUSH(&reader->graph->channels, channel));
}

static bool read_channels(gltf_reader *reader, gltf_value animation) {
    ARRAY(gltf_value) samplers = {0};
    GLTF_EACH(sampler, gltf_get(animation, "samplers"))
        gltf_allocated(reader->document, ARRAY_PUSH(&samplers, sampler));
    GLTF_EACH(channel, gltf_get(animation, "channels")) {
        const gltf_value target = gltf_need(channel, "target");
        const size_t sampler = gltf_size(gltf_need(channel, "sampler"), 0);
        const uint32_t node = gltf_index(gltf_get(target, "node"), GLTF_NODES);
        if (sampler >= samplers.count)
            gltf_fail(channel, "refers to sampler %zu, but has %zu", sampler, samplers.count);
        else if (node != RS_NONE) /* Otherwise an extension names the target, and has been warned of. */
            read_channel(reader, samplers.data[sampler], target, node);
    }
    ARRAY_FREE(&samplers);
    return !reader->document->failed;
}

/* Exporters write an animation for each object of one scene, and also alternatives for one character. Those
 * of the first kind play together. */
static bool add_clip(gltf_reader *reader, gltf_value source, graph_channel *channels, size_t count) {
    model_animation *animation = &reader->model->animation;
    graph_node *nodes = reader->graph->nodes.data;
    model_clip clip = {gltf_name(source, "animation"), 0};
    bool is_default = true;
    for (const graph_channel *channel = channels; channel < channels + count; channel++) {
        clip.duration = fmax(clip.duration, channel->times[channel->key_count - 1]);
        is_default = is_default && !(nodes[channel->node].driven_by_default >> channel->path & 1);
    }
    for (graph_channel *channel = channels; channel < channels + count; channel++) {
        channel->is_default = is_default;
        nodes[channel->node].driven_by_default |= (uint8_t)(is_default << channel->path);
        nodes[channel->node].morphs |= channel->path == GRAPH_WEIGHTS;
    }
    animation->duration = fmax(animation->duration, is_default ? clip.duration : 0);
    return gltf_allocated(reader->document, ARRAY_PUSH(&animation->clips, clip));
}

bool gltf_read_animations(gltf_reader *reader) {
    scene_graph *graph = reader->graph;
    const size_t accessor_count = reader->document->lists[GLTF_ACCESSORS].count;
    graph->keys.data =
        gltf_allocate(&reader->data, &reader->graph->blocks, accessor_count, sizeof *graph->keys.data);
    if (!graph->keys.data)
        return false;
    graph->keys.count = accessor_count;
    for (uint32_t i = 0; i < reader->document->lists[GLTF_ANIMATIONS].count; i++) {
        const gltf_value animation = gltf_item(reader->document, GLTF_ANIMATIONS, i);
        const size_t first = graph->channels.count;
        if (!read_channels(reader, animation) ||
            (graph->channels.count > first &&
             !add_clip(reader, animation, graph->channels.data + first, graph->channels.count - first)))
            return false;
    }
    return true;
}
