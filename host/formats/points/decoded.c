#include "host/formats/points/decoded.h"

#include "host/base/cursor.h"
#include "host/octree/descriptor.h"

#include <sys/statvfs.h>
#include <unistd.h>

/* The rest of the disk is for the sorter and the output. */
void decoded_store_open(decoded_store *store, const char *folder) {
    struct statvfs disk;
    store->descriptor = open_nameless(folder, &NO_ERROR);
    if (store->descriptor >= 0 && fstatvfs(store->descriptor, &disk) == 0)
        store->room = disk.f_bavail * disk.f_frsize / 4;
}

void decoded_store_close(decoded_store *store) {
    if (store->descriptor >= 0)
        close(store->descriptor);
}

bool decoded_start(decoded_points *points, reader_kind kind, const char *path, rs_error *error) {
    return (points->copy && points->copy->is_whole) || reader_start(kind, path, &points->stream, error);
}

/* A record has 36 bytes. The room that the headers leave over is never written, and takes no disk. */
static void reserve(decoded_copy *copy, uint64_t point_count) {
    decoded_store *store = copy->store;
    const uint64_t wanted = 37 * point_count + (1 << 16);
    if (copy->room || point_count > store->room / 37)
        return;
    copy->start = atomic_fetch_add(&store->reserved, wanted);
    copy->room = copy->start + wanted <= store->room ? wanted : 0;
}

static void keep(decoded_copy *copy, uint64_t position, const uint8_t *bytes, size_t count) {
    if (position == copy->size && position + count <= copy->room &&
        !write_exactly(copy->store->descriptor, copy->start + position, bytes, count)) {
        copy->size += count;
        copy->is_whole = count == 0;
    }
}

bool decoded_read(decoded_points *points, uint8_t *bytes, size_t room, size_t *count, rs_error *error) {
    decoded_copy *copy = points->copy;
    if (copy && copy->is_whole) {
        *count = MIN(copy->size - points->position, room);
        const char *cause =
            read_exactly(copy->store->descriptor, copy->start + points->position, bytes, *count);
        if (cause)
            return FAIL_RUNTIME(error, "cannot read its points back from the temporary file: %s", cause);
    } else if (!converter_read(&points->stream, bytes, room, count, error)) {
        return false;
    }
    if (points->position == 0) {
        byte_cursor header = cursor_over(bytes, *count);
        cursor_take(&header, 8);
        points->point_count = cursor_u64(&header);
    }
    if (copy && !copy->is_whole) {
        if (points->position == 0)
            reserve(copy, points->point_count);
        keep(copy, points->position, bytes, *count);
    }
    points->position += *count;
    return true;
}
