/* What a device's compatibility header defines before it includes any kernel. The kernels use the common
 * ground of C11, OpenCL C 1.2 and CUDA, with no doubles, and nothing of a device but these names.
 *
 *   bool, int8_t to int64_t, uint8_t to uint64_t
 *   sqrtf, fabsf, floorf, powf, expf, logf   as in C
 *   RS_DEVICE, RS_DEVICE_COLD            start a function: inlined, or large and rarely called
 *   RS_GLOBAL                            qualifies a pointer into a buffer
 *   RS_TABLE                             starts a constant array at file level
 *   RS_ALIGNED(bytes)                    follows `struct`
 *   RS_ZEROED                            initialises a struct with zeros
 *   RS_VECTOR_LOOP                       precedes a short loop that should become vector code; may be empty
 *   rs_count_bits(u32)                   the number of set bits
 *   rs_leading_zeros(u32)                of a value that is not 0
 *   rs_atomic_add_32(u32 *, u32)         returns the value before; atomic among the items of one launch
 *   rs_atomic_add_64(u64 *, u64)         only the final sum must be right, so two adds and a carry will do
 *
 * A device may also define these, whose defaults are plain C:
 *
 *   RS_ON_GPU                            if registers are many, and memory is far
 *   RS_PRIVATE                           qualifies a pointer to an item's own variables: Metal's `thread`
 *   rs_native_min(a, b), rs_native_max(a, b)   its quickest, which may give either argument for a NaN
 *   rs_multiply_add(a, b, c)             a * b + c, fused or not
 *   rs_exact_divide(a, b)                correctly rounded; `/` and sqrtf may then be 3 float steps off
 *   rs_reverse_bits(u32)
 *   rs_anew(u32)                         gives the value, but hides it from the optimiser, which then works
 *                                        out again what follows from it, and keeps that in no register
 *   RS_SPECIALISE                        slower to compile, for kernels that need fewer registers
 *
 * Code that runs an item in each lane of a vector defines RS_ITEMS_IN_LANES. It gets the same bits, by
 * arithmetic in place of small tables.
 *
 * A device that has work groups also defines these, and gets the kernels of RS_GROUP_KERNELS:
 *
 *   RS_LOCAL                             qualifies a pointer into a group's local memory
 *   rs_barrier()                         waits for the group's items, and for their stores to local memory
 */
#ifndef KERNEL_BASE_COMPAT_H
#define KERNEL_BASE_COMPAT_H

#if !defined(RS_DEVICE) || !defined(RS_GLOBAL) || !defined(RS_TABLE)
#error "Include a device's compatibility header, such as raysplit/compat_c.h, before the kernels."
#endif

/* A loop in code that lanes may run must be gone before the loop over the items can become vector code.
 * RS_SHORT_LOOP precedes one that elsewhere becomes vector code itself. RS_FEW_TURNS heads one that elsewhere
 * stays a loop, and takes only the `needed` turns; the others must do nothing. */
#ifdef RS_ITEMS_IN_LANES
#define RS_SHORT_LOOP _Pragma("GCC unroll 8")
#define RS_FEW_TURNS(turn, needed, most) RS_SHORT_LOOP for (uint32_t turn = 0; (turn) < (most); (turn)++)
#define RS_DEVICE_SHARED RS_DEVICE
#else
#define RS_SHORT_LOOP RS_VECTOR_LOOP
#define RS_FEW_TURNS(turn, needed, most) for (uint32_t turn = 0; (turn) < (needed); (turn)++)
/* Starts a function that many steps call. It is inlined only where each step is a function of its own. */
#define RS_DEVICE_SHARED RS_DEVICE_COLD
#endif

/* Precedes a loop that picks among variables, which stay in registers only once it is unrolled. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define RS_UNROLLED _Pragma("GCC unroll 8")
#else
#define RS_UNROLLED _Pragma("unroll")
#endif

#ifndef RS_PRIVATE
#define RS_PRIVATE
#endif
#ifndef rs_native_min
#define rs_native_min(a, b) min_f(a, b)
#define rs_native_max(a, b) max_f(a, b)
#endif
#ifndef rs_multiply_add
#define rs_multiply_add(a, b, c) ((a) * (b) + (c))
#endif
#ifndef rs_anew
#define rs_anew(value) (value)
#endif
#ifndef rs_exact_divide
#define rs_exact_divide(a, b) ((a) / (b))
#endif

/* Asks for memory that will soon be read. Only code that takes many items through each step in turn gains by
 * that. */
#ifndef RS_PREFETCH
#define RS_PREFETCH(address) (void)(address)
#endif

/* Declares one entry of a list of fields. */
#define RS_FIELD(type, name) type name; /* NOLINT(bugprone-macro-parentheses) */

#define RS_NO_INDEX 0xffffffffu

#endif
