/* Moves data between records in memory and the lanes of vectors. It uses no gather instructions, which many
 * processors run slowly. */
#ifndef CPU_BATCH_COLUMNS_H
#define CPU_BATCH_COLUMNS_H

#include "plugins/cpu/wide.h"

#include <stddef.h>
#include <string.h>

/* Runs `statement` for each `lane` of one vector, as IN_LANES does. */
#define IN_VECTOR(statement) _Pragma("omp simd") for (size_t lane = 0; lane < WIDE_LANES; lane++) statement

WIDE wide_int wide_load(const void *values) {
    wide_int loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

WIDE void wide_store(void *values, wide_int stored) {
    memcpy(values, &stored, sizeof stored);
}

WIDE wide_int lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return wide_load(numbers);
}

/* What a comparison gives. With sixteen lanes that is a register of bits, which gcc's own comparisons would
 * take through a vector. */
#if WIDE_LANES == 16
typedef __mmask16 lane_mask;
#define COMPARE(a, predicate, b) _mm512_cmp_ps_mask(a, b, _CMP_##predicate##_OQ)

WIDE lane_mask lanes_equal(wide_int a, wide_int b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

WIDE lane_mask lanes_lack(wide_int values, wide_int bits) {
    return _mm512_testn_epi32_mask((__m512i)values, (__m512i)bits);
}

WIDE uint32_t lane_bits(lane_mask mask) {
    return mask;
}

WIDE wide_float blend(lane_mask mask, wide_float yes, wide_float no) {
    return _mm512_mask_blend_ps(mask, no, yes);
}

WIDE wide_int with_bits(lane_mask mask, wide_int values, wide_int bits) {
    return (wide_int)_mm512_mask_or_epi32((__m512i)values, mask, (__m512i)values, (__m512i)bits);
}
#else
typedef wide_mask lane_mask;
#define COMPARE(a, predicate, b) ((lane_mask)_mm256_cmp_ps(a, b, _CMP_##predicate##_OQ))
#define lane_bits wide_bits
#define blend wide_pick

WIDE lane_mask lanes_equal(wide_int a, wide_int b) {
    return a == b;
}

WIDE lane_mask lanes_lack(wide_int values, wide_int bits) {
    return (values & bits) == 0;
}

WIDE wide_int with_bits(lane_mask mask, wide_int values, wide_int bits) {
    return values | (bits & mask);
}
#endif

WIDE wide_int blend_int(lane_mask mask, wide_int yes, wide_int no) {
    return (wide_int)blend(mask, (wide_float)yes, (wide_float)no);
}

/* A bit for each lane that is not 0. */
WIDE uint32_t set_lanes(wide_int values) {
    return lane_bits(lanes_lack(values, values)) ^ ((1u << WIDE_LANES) - 1);
}

/* A bit for each lane from `first` on that lies below `count`. */
WIDE uint32_t live_lanes(uint32_t first, uint32_t count) {
    return _bzhi_u32((1u << WIDE_LANES) - 1, count - first < WIDE_LANES ? count - first : WIDE_LANES);
}

/* Four words from each of every fourth record. */
WIDE wide_float load_quarter(const void *const *records, size_t offset) {
#define PART(lane) _mm_loadu_ps((const void *)((const char *)records[lane] + offset))
#if WIDE_LANES == 16
    const __m512 half = _mm512_insertf32x4(_mm512_castps128_ps512(PART(0)), PART(4), 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(half, PART(8), 2), PART(12), 3);
#else
    return _mm256_insertf128_ps(_mm256_castps128_ps256(PART(0)), PART(4), 1);
#endif
#undef PART
}

/* Swaps the rows and the columns of each square of four words. */
WIDE void transpose_squares(wide_float rows[4]) {
    const wide_float low[2] = {WIDE_X86(unpacklo_ps)(rows[0], rows[1]),
                               WIDE_X86(unpacklo_ps)(rows[2], rows[3])};
    const wide_float high[2] = {WIDE_X86(unpackhi_ps)(rows[0], rows[1]),
                                WIDE_X86(unpackhi_ps)(rows[2], rows[3])};
    rows[0] = WIDE_X86(shuffle_ps)(low[0], low[1], 0x44);
    rows[1] = WIDE_X86(shuffle_ps)(low[0], low[1], 0xee);
    rows[2] = WIDE_X86(shuffle_ps)(high[0], high[1], 0x44);
    rows[3] = WIDE_X86(shuffle_ps)(high[0], high[1], 0xee);
}

WIDE void list_records(const void *first, size_t stride, const void *records[WIDE_LANES]) {
#pragma GCC unroll 16
    for (size_t lane = 0; lane < WIDE_LANES; lane++)
        records[lane] = (const char *)first + lane * stride;
}

/* Gives each lane a record, and makes a vector of each of `count` words from the word `first` on. The count
 * is a constant, and a multiple of four. */
WIDE void load_columns(const void *const records[WIDE_LANES], size_t first, size_t count,
                       wide_float *columns) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < 4; lane++)
#pragma GCC unroll 8
        for (size_t word = 0; word < count; word += 4)
            columns[word + lane] = load_quarter(records + lane, (first + word) * sizeof(float));
#pragma GCC unroll 8
    for (size_t word = 0; word < count; word += 4)
        transpose_squares(columns + word);
}

/* The reverse, for four words of records that lie `stride` bytes apart. */
WIDE void store_columns(void *records, size_t stride, wide_float a, wide_float b, wide_float c,
                        wide_float d) {
    wide_float rows[4] = {a, b, c, d};
    transpose_squares(rows);
#pragma GCC unroll 16
    for (size_t lane = 0; lane < WIDE_LANES; lane++)
        memcpy((char *)records + lane * stride, (const char *)&rows[lane % 4] + lane / 4 * 16, 16);
}

#if WIDE_LANES == 8
/* The numbers of a mask's set bits, a nibble each. */
#define BIT_NUMBERS_1(rest, bit) (rest), (rest) << 4 | (bit)
#define BIT_NUMBERS_2(rest) BIT_NUMBERS_1(rest, 0), BIT_NUMBERS_1((rest) << 4 | 1, 0)
#define BIT_NUMBERS_3(rest) BIT_NUMBERS_2(rest), BIT_NUMBERS_2((rest) << 4 | 2)
#define BIT_NUMBERS_4(rest) BIT_NUMBERS_3(rest), BIT_NUMBERS_3((rest) << 4 | 3)
#define BIT_NUMBERS_5(rest) BIT_NUMBERS_4(rest), BIT_NUMBERS_4((rest) << 4 | 4)
#define BIT_NUMBERS_6(rest) BIT_NUMBERS_5(rest), BIT_NUMBERS_5((rest) << 4 | 5)
#define BIT_NUMBERS_7(rest) BIT_NUMBERS_6(rest), BIT_NUMBERS_6((rest) << 4 | 6)
static const uint32_t numbers_of_bits[256] = {BIT_NUMBERS_7(0u), BIT_NUMBERS_7(7u)};
#endif

/* Gives each lane the value of the one that the low bits of `sources` name. */
WIDE wide_int wide_permute(wide_int values, wide_int sources) {
#if WIDE_LANES == 16
    return (wide_int)_mm512_permutexvar_epi32((__m512i)sources, (__m512i)values);
#else
    return (wide_int)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)sources);
#endif
}

/* Moves the lanes that have their bit set to the front. */
WIDE wide_int wide_compress(wide_int values, uint32_t bits) {
#if WIDE_LANES == 16
    return (wide_int)_mm512_mask_compress_epi32((__m512i)values, (__mmask16)bits, (__m512i)values);
#else
    return wide_permute(values, wide_int_splat((int32_t)numbers_of_bits[bits]) >> 4 * lane_numbers());
#endif
}

#endif
