/* Streams of CUDA, timed by events. These are the entries of rs_backend. */
#ifndef CUDA_STREAM_H
#define CUDA_STREAM_H

#include "plugins/cuda/handles.h"

bool cuda_create_stream(rs_context *context, rs_stream **stream, rs_error *error);
void cuda_destroy_stream(rs_stream *stream);
bool cuda_upload(rs_stream *stream, rs_buffer *to, uint64_t offset, const void *from, uint64_t bytes,
                 rs_error *error);
bool cuda_download(rs_stream *stream, void *to, rs_buffer *from, uint64_t offset, uint64_t bytes,
                   rs_error *error);
bool cuda_launch(rs_stream *stream, const rs_launch *launch, rs_error *error);
bool cuda_wait(rs_stream *stream, rs_error *error);

#endif
