/* Takes the next pixel and sample, and makes the camera ray. The pixel filter is sampled, never splatted. */
#ifndef KERNEL_STAGES_PATH_INIT_H
#define KERNEL_STAGES_PATH_INIT_H

#include "kernel_src/camera/camera.h"
#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/queue_enqueue.h"

RS_DEVICE void kernel_path_init(const rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item >= queue.control->new_count)
        return;
    const uint32_t offset = queue.control->new_offset + item;
    const uint32_t pass = offset / RS_BLOCK_PIXELS;
    const uint32_t block = queue.control->new_block + pass / queue.values.sample_count;
    const uint32_t tile_corner =
        ((const RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_TILES])[block / RS_TILE_BLOCKS];
    const uint32_t blocks_across = RS_TILE_EDGE / RS_BLOCK_EDGE;
    const uint32_t x =
        (tile_corner & 0xffffu) + block % blocks_across * RS_BLOCK_EDGE + offset % RS_BLOCK_EDGE;
    const uint32_t y = (tile_corner >> 16) + block / blocks_across % blocks_across * RS_BLOCK_EDGE +
                       offset / RS_BLOCK_EDGE % RS_BLOCK_EDGE;
    if (x >= queue.values.image_width || y >= queue.values.image_height)
        return;

    rs_path path = RS_ZEROED;
    path.pixel = x | y << 16;
    path.sample = queue.values.first_sample + pass % queue.values.sample_count;
    path.throughput = splat3(1.0f);
    path.compression = 1.0f;

    float random[4];
    sampler_draw(path_sampler(&queue, &path), 0, 1, random);
    const RS_GLOBAL rs_view_data *view = &queue.scene->view;
    const rs_vec2 at = vec2((float)(int32_t)x + 0.5f + sample_filter(view, random[0]),
                            (float)(int32_t)y + 0.5f + sample_filter(view, random[1]));
    const rs_vec2 size =
        vec2((float)(int32_t)queue.values.image_width, (float)(int32_t)queue.values.image_height);
    const rs_camera_data camera = view->camera;
    path.ray = camera_ray(&camera, at, size, vec2(random[2], random[3]));

    buffer_count_sample(&queue, path.pixel);
    enqueue_new_path(&queue, &path);
}

#endif
