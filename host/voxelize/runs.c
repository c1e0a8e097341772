#include "host/voxelize/runs.h"

#include "host/octree/descriptor.h"

#include <string.h>

/* The sums are of colours, places and normals; the last two are the highest material and flag. */
enum {
    SUM_COLOR = 0,
    SUM_PLACE = 3,
    SUM_NORMAL = 6,
    SUM_MATERIAL = 9,
    SUM_FLAG = 10,
    NORMAL_LENGTH = 4096,
    LONGEST_RECORD = 10 * (2 + PILE_SUMS)
};

static void sums_of(const pile *samples, int64_t sums[PILE_SUMS]) {
    if (samples->count > 1) {
        memmove(sums, samples->sums, sizeof samples->sums);
        return;
    }
    const voxel *sample = &samples->first;
    const float *to_linear = srgb_get_tables()->to_linear;
    float normal[3] = {0};
    if (sample->value.normal[0] != NO_NORMAL)
        normal_decode(sample->value.normal, normal);
    for (size_t i = 0; i < 3; i++) {
        sums[SUM_COLOR + i] = (int64_t)(to_linear[sample->value.color[i]] * LINEAR_FULL + 0.5F);
        sums[SUM_PLACE + i] = (sample->spare >> (5 * i)) % SAMPLE_STEPS;
        sums[SUM_NORMAL + i] = (int64_t)(normal[i] * NORMAL_LENGTH);
    }
    sums[SUM_MATERIAL] = sample->value.material;
    sums[SUM_FLAG] = (sample->spare & SAMPLE_IS_POINT) != 0;
}

void pile_add(pile *sum, const pile *part) {
    int64_t added[PILE_SUMS];
    sums_of(part, added);
    if (sum->count == 1)
        sums_of(sum, sum->sums);
    for (size_t i = 0; i < PILE_SUMS; i++)
        sum->sums[i] = i < SUM_MATERIAL ? sum->sums[i] + added[i] : MAX(added[i], sum->sums[i]);
    sum->count += part->count;
}

voxel pile_mean(const pile *sum) {
    if (sum->count == 1)
        return sum->first;
    const int64_t count = (int64_t)sum->count;
    voxel mean = {.key = sum->first.key,
                  .value.material = (uint8_t)sum->sums[SUM_MATERIAL],
                  .spare = sum->sums[SUM_FLAG] ? SAMPLE_IS_POINT : 0};
    float normal[3], squared = 0;
    for (size_t i = 0; i < 3; i++) {
        mean.value.color[i] = srgb_get_tables()->from_linear[(sum->sums[SUM_COLOR + i] + count / 2) / count];
        mean.spare = (uint16_t)(mean.spare | (sum->sums[SUM_PLACE + i] + count / 2) / count << (5 * i));
        normal[i] = (float)sum->sums[SUM_NORMAL + i] / (float)(count * NORMAL_LENGTH);
        squared += normal[i] * normal[i];
    }
    /* What is left where the two sides of a thin wall cancel is noise. */
    normal_encode(squared > 0.1F ? normal : (float[3]){0}, mean.value.normal);
    return mean;
}

void run_free(run *blocks) {
    for (size_t i = 0; i < blocks->count; i++)
        free(blocks->data[i].memory);
    ARRAY_FREE(blocks);
}

static bool claim_room(run_store *store, run_block *block, rs_error *error) {
    if (block->size <= store->memory_left) {
        store->memory_left -= block->size;
        block->memory = malloc(block->size);
        return block->memory || FAIL_MEMORY(error, "sorting voxels");
    }
    if (store->descriptor < 0)
        store->descriptor = open_nameless(store->folder, error);
    block->offset = store->file_bytes;
    store->file_bytes += block->size;
    return store->descriptor >= 0;
}

bool run_flush(run_writer *writer, rs_error *error) {
    if (!writer->size)
        return true;
    run_store *store = writer->store;
    if (!ARRAY_PUSH(writer->blocks, (run_block){.size = writer->size}))
        return FAIL_MEMORY(error, "sorting voxels");
    run_block *block = &writer->blocks->data[writer->blocks->count - 1];
    writer->size = writer->last_key = 0;
    pthread_mutex_lock(&store->lock);
    const bool claimed = claim_room(store, block, error);
    const int descriptor = store->descriptor;
    pthread_mutex_unlock(&store->lock);
    if (block->memory)
        memcpy(block->memory, writer->bytes, block->size);
    if (!claimed || block->memory)
        return claimed;
    const char *cause = write_exactly(descriptor, block->offset, writer->bytes, block->size);
    return !cause ||
           FAIL_RUNTIME(error, "%s: cannot write the temporary file: %s; choose another folder with --temp",
                        store->folder, cause);
}

/* Seven bits a byte, lowest first; the eighth says that more follow. */
static void put_number(run_writer *writer, uint64_t number) {
    for (; number >= 128; number >>= 7)
        writer->bytes[writer->size++] = (uint8_t)(number | 128);
    writer->bytes[writer->size++] = (uint8_t)number;
}

static uint64_t take_number(run_reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const uint8_t byte = reader->bytes[reader->at++];
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return number;
    }
}

bool run_write(run_writer *writer, const pile *next, rs_error *error) {
    put_number(writer, next->first.key - writer->last_key);
    put_number(writer, next->count);
    writer->last_key = next->first.key;
    if (next->count == 1) {
        memcpy(writer->bytes + writer->size, (const char *)&next->first + sizeof(uint64_t), 8);
        writer->size += 8;
    }
    for (size_t i = 0; next->count > 1 && i < PILE_SUMS; i++)
        put_number(writer,
                   next->sums[i] < 0 ? 2 * (uint64_t)-next->sums[i] - 1 : 2 * (uint64_t)next->sums[i]);
    return writer->size + LONGEST_RECORD <= RUN_BLOCK_BYTES || run_flush(writer, error);
}

static bool load_block(run_reader *reader, rs_error *error) {
    const run_block *block = &reader->blocks->data[reader->next_block++];
    reader->size = block->size;
    reader->at = reader->current.first.key = 0;
    if (block->memory) {
        memcpy(reader->bytes, block->memory, block->size);
        return true;
    }
    const char *cause = read_exactly(reader->store->descriptor, block->offset, reader->bytes, block->size);
    return !cause ||
           FAIL_RUNTIME(error, "%s: cannot read the temporary file: %s", reader->store->folder, cause);
}

bool run_advance(run_reader *reader, rs_error *error) {
    pile *next = &reader->current;
    if (reader->at == reader->size && reader->next_block == reader->blocks->count) {
        next->first.key = UINT64_MAX;
        return true;
    }
    if (reader->at == reader->size && !load_block(reader, error))
        return false;
    next->first.key += take_number(reader);
    next->count = take_number(reader);
    if (next->count == 1) {
        memcpy((char *)&next->first + sizeof(uint64_t), reader->bytes + reader->at, 8);
        reader->at += 8;
    }
    for (size_t i = 0; next->count > 1 && i < PILE_SUMS; i++) {
        const uint64_t folded = take_number(reader);
        next->sums[i] = folded % 2 ? -(int64_t)(folded / 2) - 1 : (int64_t)(folded / 2);
    }
    return true;
}
