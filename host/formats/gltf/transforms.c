/* The transforms and interpolation that glTF defines (glTF 2.0, section 3.5.3 and appendix C). */
#include "host/formats/gltf/scene_graph.h"

static double quaternion_dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* Quantized and interpolated rotations are not quite unit length, so this divides by it. */
affine graph_transform(const double *values) {
    const double *q = values + graph_offset(GRAPH_ROTATION), *scale = values + graph_offset(GRAPH_SCALE);
    const double square = quaternion_dot(q, q), twice = square > 1e-30 ? 2 / square : 0;
    affine map;
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3, k = (i + 2) % 3;
        map.rows[i][i] = scale[i] * (1 - twice * (q[j] * q[j] + q[k] * q[k]));
        map.rows[j][i] = scale[i] * twice * (q[i] * q[j] + q[k] * q[3]);
        map.rows[k][i] = scale[i] * twice * (q[i] * q[k] - q[j] * q[3]);
        map.rows[i][3] = values[i];
    }
    return map;
}

affine graph_matrix(const double *columns) {
    affine map;
    for (size_t i = 0; i < 12; i++)
        map.rows[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    return map;
}

/* The last key at or before the time, or the first. */
static size_t find_key(const graph_channel *channel, double seconds) {
    size_t low = 0, high = channel->key_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(channel->times[middle] <= seconds ? &low : &high) = middle;
    }
    return low;
}

/* The weights of two rotations, for an even turn the short way round. */
static void spherical_weights(const float *from, const float *to, double share, double weights[2]) {
    const double a[4] = {from[0], from[1], from[2], from[3]}, b[4] = {to[0], to[1], to[2], to[3]};
    const double cosine = quaternion_dot(a, b) / sqrt(quaternion_dot(a, a) * quaternion_dot(b, b));
    const double angle = fabs(cosine) < 1 ? acos(fabs(cosine)) : 0;
    if (angle > 1e-6) {
        weights[0] = sin((1 - share) * angle) / sin(angle);
        weights[1] = sin(share * angle) / sin(angle);
    }
    weights[1] *= cosine < 0 ? -1 : 1;
}

void graph_sample(const graph_channel *channel, double seconds, double *values) {
    const size_t key = find_key(channel, seconds), width = channel->width;
    const bool is_cubic = channel->interpolation == GRAPH_CUBIC;
    const float *from = channel->values + (is_cubic ? 3 * key + 1 : key) * width;
    if (key + 1 == channel->key_count || !(seconds > channel->times[key]) ||
        channel->interpolation == GRAPH_STEP) {
        for (size_t i = 0; i < width; i++)
            values[i] = from[i];
        return;
    }
    const float *to = from + (is_cubic ? 3 : 1) * width;
    const double interval = (double)channel->times[key + 1] - channel->times[key];
    const double t = (seconds - channel->times[key]) / interval, eased = t * t * (3 - 2 * t);
    double weights[2] = {1 - (is_cubic ? eased : t), is_cubic ? eased : t};
    if (!is_cubic && channel->path == GRAPH_ROTATION)
        spherical_weights(from, to, t, weights);
    for (size_t i = 0; i < width; i++) {
        values[i] = weights[0] * from[i] + weights[1] * to[i];
        if (is_cubic)
            values[i] += interval * t * (1 - t) * ((1 - t) * from[width + i] - t * from[2 * width + i]);
    }
}
