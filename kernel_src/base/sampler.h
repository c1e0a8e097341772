/* Owen-scrambled Sobol points, in shuffled groups of four dimensions (Burley 2020).
 * A number depends on the pixel, the sample, the dimension and the seed, and on nothing else.
 *
 * Digits are held in reverse, the most significant in bit 0, because that is the order in which a
 * Laine-Karras hash scrambles them. Each run of 65,536 samples is a sequence of its own, so sixteen digits
 * of Sobol suffice; scrambling fills the rest. */
#ifndef KERNEL_BASE_SAMPLER_H
#define KERNEL_BASE_SAMPLER_H

#include "kernel_src/base/vector.h"

/* Raise this with any change to the numbers or to what they are used for. */
#define RS_SAMPLER_VERSION 1

/* Each entry is the XOR of the direction numbers (Joe and Kuo 2008) that four bits of the reversed index
 * select, with sixteen bits for each of the four dimensions. */
#define SOBOL_PAIRS(base, a, b) (base), (base) ^ (a), (base) ^ (b), (base) ^ (a) ^ (b)
#define SOBOL_NIBBLE(a, b, c, d) \
    SOBOL_PAIRS(0UL, a, b), SOBOL_PAIRS(c, a, b), SOBOL_PAIRS(d, a, b), SOBOL_PAIRS((c) ^ (d), a, b)
RS_TABLE uint64_t sobol_nibbles[64] = {
    SOBOL_NIBBLE(0xa0c3aa09ffff8000UL, 0x4041770655554000UL, 0x302d390333332000UL, 0x101e160111111000UL),
    SOBOL_NIBBLE(0x0b6709aa0f0f0800UL, 0x079a067705050400UL, 0x02a4033903030200UL, 0x011b011601010100UL),
    SOBOL_NIBBLE(0x00c900a300ff0080UL, 0x0045007100550040UL, 0x002e003a00330020UL, 0x001f001700110010UL),
    SOBOL_NIBBLE(0x000a0009000f0008UL, 0x0004000600050004UL, 0x0003000300030002UL, 0x0001000100010001UL)};

/* A bijection with little bias (Wellons' lowbias32). */
RS_DEVICE uint32_t hash_u32(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

RS_DEVICE uint32_t reverse_bits(uint32_t x) {
    x = ((x & 0x55555555u) << 1) | ((x >> 1) & 0x55555555u);
    x = ((x & 0x33333333u) << 2) | ((x >> 2) & 0x33333333u);
    x = ((x & 0x0f0f0f0fu) << 4) | ((x >> 4) & 0x0f0f0f0fu);
    x = ((x & 0x00ff00ffu) << 8) | ((x >> 8) & 0x00ff00ffu);
    return (x << 16) | (x >> 16);
}

#ifndef rs_reverse_bits
#define rs_reverse_bits(bits) reverse_bits(bits)
#endif

/* Flips each bit by a hash of the bits below it (Laine and Karras 2011, with Vegdahl's constants of 2021). */
RS_DEVICE uint32_t owen_scramble(uint32_t digits, uint32_t seed) {
    digits ^= digits * 0x3d20adeau;
    digits = (digits + seed) * ((seed >> 16) | 1u);
    digits ^= digits * 0x05526c56u;
    return digits ^ (digits * 0x53a22864u);
}

/* The digits of two dimensions, 0 and 1 or 2 and 3, of the point with a reversed index. */
RS_DEVICE uint32_t sobol_pair(uint32_t index, uint32_t pair) {
#ifdef RS_ITEMS_IN_LANES
    uint32_t digits = 0;
#pragma GCC unroll 16
    for (uint32_t bit = 0; bit < 16; bit++)
        digits ^= (uint32_t)(sobol_nibbles[bit / 4 * 16 + (1u << bit % 4)] >> (32 * pair)) &
                  (uint32_t)((int32_t)(index << (31 - bit)) >> 31);
    return digits;
#else
    return (uint32_t)((sobol_nibbles[index & 15] ^ sobol_nibbles[16 + ((index >> 4) & 15)] ^
                       sobol_nibbles[32 + ((index >> 8) & 15)] ^ sobol_nibbles[48 + ((index >> 12) & 15)]) >>
                      (32 * pair));
#endif
}

typedef struct rs_sampler {
    uint32_t key;
    uint32_t reversed_index;
} rs_sampler;

RS_DEVICE rs_sampler sampler_start(uint32_t pixel, uint32_t sample, uint32_t seed) {
    const rs_sampler sampler = {hash_u32(pixel) ^ hash_u32(hash_u32(seed) + (sample >> 16)),
                                rs_reverse_bits(sample) >> 16};
    return sampler;
}

RS_DEVICE uint32_t group_seed(rs_sampler sampler, uint32_t group) {
    return hash_u32(sampler.key + group * 0x9e3779b9u);
}

/* Writes a group's four numbers, in [0, 1). They are stratified together, the first two best; different
 * groups are independent. */
RS_DEVICE void sampler_draw(rs_sampler sampler, uint32_t group, RS_PRIVATE float *numbers) {
    const uint32_t seed = group_seed(sampler, group);
    const uint32_t index = owen_scramble(sampler.reversed_index, seed);
    const uint32_t low = sobol_pair(index, 0), high = sobol_pair(index, 1);
    RS_SHORT_LOOP
    for (uint32_t lane = 0; lane < 4; lane++) {
        const uint32_t pair = choose_u(lane / 2, high, low);
        const uint32_t digits = choose_u(lane % 2, pair >> 16, pair & 0xffffu);
        numbers[lane] =
            (float)(int32_t)(rs_reverse_bits(owen_scramble(digits, hash_u32(seed + lane + 1))) >> 8) *
            (1.0f / 16777216.0f);
    }
}

/* Starts plain pseudo-random numbers, for loops of no fixed length. */
RS_DEVICE uint32_t sampler_seed(rs_sampler sampler, uint32_t group) {
    return hash_u32(group_seed(sampler, group) ^ sampler.reversed_index);
}

RS_DEVICE float next_random(RS_PRIVATE uint32_t *state) {
    *state += 0x9e3779b9u;
    return (float)(int32_t)(hash_u32(*state) >> 8) * (1.0f / 16777216.0f);
}

#endif
