// Choosing among the compiled copies of a SIMD kernel.
//
// A file named *.simd.c is compiled once for each instruction set. Its header declares
//     KERNEL_DECLARE(void, blur_row, float *row, int width);
// the file defines `void KERNEL(blur_row)(float *row, int width)`, other kernels call KERNEL(blur_row)(...),
// and plain code calls KERNEL_FOR(context->isa, blur_row)(...).
#ifndef BASE_KERNEL_H
#define BASE_KERNEL_H

#include "base/error.h"

// The baseline is SSE2 on x86-64 and NEON on ARM64.
typedef enum isa { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa;

// The widest vector of any instruction set, for arrays that plain code shares with kernels.
enum { MAX_LANES = 16 };

const char *isa_name(isa set);
bool isa_is_supported(isa set);

// The named set, or the best supported one if `name` is NULL.
bool isa_choose(const char *name, isa *set, tsr_error *error);

#if defined(__x86_64__) && !defined(BASELINE_ONLY)
#define HAS_WIDER_SETS
#define KERNEL_DECLARE(result, name, ...)                                                                    \
    result name##_baseline(__VA_ARGS__), name##_avx2(__VA_ARGS__), name##_avx512(__VA_ARGS__)
#define KERNEL_FOR(set, name)                                                                                \
    ((set) == ISA_AVX512 ? name##_avx512 : (set) == ISA_AVX2 ? name##_avx2 : name##_baseline)
#else
#define KERNEL_DECLARE(result, name, ...) result name##_baseline(__VA_ARGS__)
#define KERNEL_FOR(set, name) ((void)(set), name##_baseline)
#endif

#define KERNEL(name) KERNEL_EXPAND(name, KERNEL_ISA)
#define KERNEL_EXPAND(name, set) KERNEL_JOIN(name, set)
#define KERNEL_JOIN(name, set) name##_##set

#endif
