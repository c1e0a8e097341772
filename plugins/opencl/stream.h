/* Streams as in-order command queues. These are the entries of rs_backend. */
#ifndef OPENCL_STREAM_H
#define OPENCL_STREAM_H

#include "plugins/opencl/handles.h"

bool opencl_create_stream(rs_context *context, rs_stream **stream, rs_error *error);
void opencl_destroy_stream(rs_stream *stream);
bool opencl_upload(rs_stream *stream, rs_buffer *to, uint64_t offset, const void *from, uint64_t bytes,
                   rs_error *error);
bool opencl_download(rs_stream *stream, void *to, rs_buffer *from, uint64_t offset, uint64_t bytes,
                     rs_error *error);
bool opencl_launch(rs_stream *stream, const rs_launch *launch, rs_error *error);
bool opencl_wait(rs_stream *stream, rs_error *error);

#endif
