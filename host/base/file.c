#include "host/base/file.h"

#include "host/base/scope.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Mapping pays off from about this size, which is also a multiple of every page size. */
enum {
    MAP_STEP_BYTES = 1 << 20
};

/* Tells whether the file was known, and with `add` makes it so. The time is part of what identifies it, since
 * a new file may get the number of one that is gone. */
static bool look_up_input(const struct stat *status, bool add) {
    call_scope *scope = scope_current();
    if (!scope)
        return false;
    char identity[96];
    snprintf(identity, sizeof identity, "%jx %jx %jx %lx", (uintmax_t)status->st_dev,
             (uintmax_t)status->st_ino, (uintmax_t)status->st_mtim.tv_sec,
             (unsigned long)status->st_mtim.tv_nsec);
    pthread_mutex_lock(&scope->lock);
    const bool known = string_map_get(&scope->inputs, span_of(identity), NULL);
    if (add && !known)
        string_map_put(&scope->inputs, span_of(identity), 0);
    pthread_mutex_unlock(&scope->lock);
    return known;
}

bool file_is_an_input(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && look_up_input(&status, false);
}

void file_count_as_input(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        look_up_input(&status, true);
}

/* These return 0, or a value of errno. */
static int read_whole(int descriptor, size_t size, input_file *file) {
    uint8_t *bytes = allocate_array(size, 1);
    if (!bytes)
        return ENOMEM;
    file->data = file->allocation = bytes;
    while (file->size < size) {
        const ssize_t count = read(descriptor, bytes + file->size, size - file->size);
        if (count == 0)
            break;
        if (count > 0)
            file->size += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static int map_whole(int descriptor, size_t size, input_file *file) {
    void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED)
        return errno == ENOMEM ? ENOMEM : read_whole(descriptor, size, file);
    file->data = file->mapping = mapping;
    file->size = size;
    return 0;
}

static bool load(int descriptor, bool is_input, input_file *file, rs_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return FAIL_INPUT(error, "%s: cannot read: %s", file->path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return FAIL_INPUT(error, "%s: is %s", file->path,
                          S_ISDIR(status.st_mode) ? "a folder, not a file" : "not an ordinary file");
    look_up_input(&status, is_input);
    const size_t size = (size_t)status.st_size;
    const int cause =
        size < MAP_STEP_BYTES ? read_whole(descriptor, size, file) : map_whole(descriptor, size, file);
    if (cause == ENOMEM)
        return FAIL_MEMORY(error, file->path);
    return cause == 0 || FAIL_INPUT(error, "%s: cannot read: %s", file->path, strerror(cause));
}

static bool open_and_load(const char *path, bool is_input, input_file *file, rs_error *error) {
    *file = (input_file){.path = path};
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FAIL_INPUT(error, "%s: cannot open: %s", path, strerror(errno));
    const bool ok = load(descriptor, is_input, file, error);
    close(descriptor);
    if (!ok)
        file_close(file);
    return ok;
}

static bool note_path(call_scope *scope, const char *path) {
    pthread_mutex_lock(&scope->lock);
    const char *copy = arena_text(&scope->memory, path);
    const bool noted = copy && ARRAY_PUSH(&scope->opened, copy);
    pthread_mutex_unlock(&scope->lock);
    return noted;
}

bool file_open(const char *path, input_file *file, rs_error *error) {
    *file = (input_file){.path = path};
    if (scope_current() && !note_path(scope_current(), path))
        return FAIL_MEMORY(error, path);
    return open_and_load(path, true, file, error);
}

bool file_peek(const char *path, input_file *file) {
    *file = (input_file){.path = path};
    struct stat status; /* Merely to open a pipe would disturb whoever is at its other end. */
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && open_and_load(path, false, file, &NO_ERROR);
}

static bool drain(FILE *stream, input_file *file, rs_error *error) {
    ARRAY(uint8_t) bytes = {0};
    while (!feof(stream) && !ferror(stream) && ARRAY_RESERVE(&bytes, bytes.count + BUFSIZ))
        bytes.count += fread(bytes.data + bytes.count, 1, BUFSIZ, stream);
    file->data = file->allocation = bytes.data;
    file->size = bytes.count;
    if (feof(stream) && bytes.data)
        return true;
    const int cause = ferror(stream) ? errno : ENOMEM;
    file_close(file);
    return FAIL_INPUT(error, "%s: cannot read: %s", file->path, strerror(cause));
}

bool file_open_or_drain(const char *path, input_file *file, rs_error *error) {
    const bool is_standard = strcmp(path, "-") == 0;
    struct stat status;
    if (!is_standard && (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode)))
        return file_open(path, file, error);
    if (is_standard && fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode))
        look_up_input(&status, true);
    *file = (input_file){.path = is_standard ? "standard input" : path};
    FILE *stream = is_standard ? stdin : fopen(path, "rbe");
    if (!stream)
        return FAIL_INPUT(error, "%s: cannot open: %s", path, strerror(errno));
    const bool drained = drain(stream, file, error);
    if (is_standard)
        clearerr(stream);
    else
        fclose(stream);
    return drained;
}

/* iconv takes the byte order from the mark. Two bytes of UTF-16 give at most three of UTF-8. */
static bool decode_utf16(input_file *file, rs_error *error) {
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return FAIL_RUNTIME(error, "%s: cannot convert it from UTF-16: %s", file->path, strerror(errno));
    size_t unread = file->size, room = file->size / 2 * 3;
    char *from = (char *)file->data, *text = malloc(room), *to = text;
    const bool decoded = text && iconv(decoder, &from, &unread, &to, &room) != (size_t)-1;
    iconv_close(decoder);
    file_close(file);
    if (!text)
        return FAIL_MEMORY(error, file->path);
    file->data = file->allocation = text;
    file->size = (size_t)(to - text);
    return decoded || FAIL_INPUT(error, "%s: its UTF-16 text is damaged or cut off", file->path);
}

bool file_decode_text(input_file *file, rs_error *error) {
    if (file->is_text)
        return true;
    if (file->size >= 2 && !file->data[0] != !file->data[1])
        return FAIL_INPUT(error, "%s: it is UTF-16 with no byte order mark, or is not text; save it as UTF-8",
                          file->path);
    if ((file_starts_with(file, "\xff\xfe") || file_starts_with(file, "\xfe\xff")) &&
        !decode_utf16(file, error))
        return false;
    const char *start = (const char *)file->data;
    const span text = span_after_byte_order_marks((span){start, start + file->size});
    file->data = (const uint8_t *)text.at;
    file->size = span_length(text);
    file->is_text = true;
    return true;
}

void file_release_before(input_file *file, const void *position) {
    if (!file->mapping)
        return;
    uint8_t *start = file->mapping;
    const size_t offset = (size_t)((const uint8_t *)position - start) / MAP_STEP_BYTES * MAP_STEP_BYTES;
    if (offset > file->released)
        madvise(start + file->released, offset - file->released, MADV_DONTNEED);
    file->released = offset;
}

bool file_starts_with(const input_file *file, const char *magic) {
    const size_t length = strlen(magic);
    return file->size >= length && memcmp(file->data, magic, length) == 0;
}

void file_close(input_file *file) {
    if (file->mapping)
        munmap(file->mapping, (size_t)(file->data - (const uint8_t *)file->mapping) + file->size);
    free(file->allocation);
    *file = (input_file){.path = file->path};
}
