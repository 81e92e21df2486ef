/* The loops are written once, with sizes that are constants after inlining, and compiled twice:
 * for the architecture's baseline, and on x86-64 for AVX2. */
#include "patches/datatype/support/unpack/kernels.h"

#include <stdint.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#define INLINE static inline __attribute__((always_inline))

typedef char vector __attribute__((vector_size(32), aligned(1), may_alias));

enum isa { ISA_BASELINE, ISA_AVX2 };

enum {
    LARGEST_PAIR = 256,  /* the largest block that two moves cover */
    LARGEST_LOOP = 8192, /* above this, the C library's memcpy is worth its call */
};

/* `width` is a constant, and a power of two. */
INLINE void move(char *to, const char *from, size_t width, enum isa isa)
{
    if (isa != ISA_AVX2 || width < sizeof(vector)) {
        memcpy(to, from, width);
        return;
    }
#pragma GCC unroll 4
    for (size_t at = 0; at < width; at += sizeof(vector))
        *(vector *)(to + at) = *(const vector *)(from + at);
}

/* Two moves that may overlap cover any size from `width` to twice that. */
INLINE void move_pair(char *to, const char *from, size_t size, size_t width, enum isa isa)
{
    move(to, from, width, isa);
    move(to + size - width, from + size - width, width, isa);
}

/* A store that straddles two cache lines costs as much as two, so all but the ends are aligned. */
INLINE void move_long(char *to, const char *from, size_t size, enum isa isa)
{
    enum { STEP = 4 * sizeof(vector) };

    if (isa != ISA_AVX2 || size > LARGEST_LOOP) {
        memcpy(to, from, size);
        return;
    }
    move(to, from, sizeof(vector), isa);
    size_t at = sizeof(vector) - (uintptr_t)to % sizeof(vector);
    for (; at + STEP < size; at += STEP)
        move(to + at, from + at, STEP, isa);
    move(to + size - STEP, from + size - STEP, STEP, isa);
}

INLINE void move_any(char *to, const char *from, size_t size, enum isa isa)
{
    if (size <= 16) {
        if (size >= 8)
            move_pair(to, from, size, 8, isa);
        else if (size >= 4)
            move_pair(to, from, size, 4, isa);
        else if (size >= 2)
            move_pair(to, from, size, 2, isa);
        else
            move(to, from, 1, isa);
    } else if (size <= 32) {
        move_pair(to, from, size, 16, isa);
    } else if (size <= 64) {
        move_pair(to, from, size, 32, isa);
    } else if (size <= 128) {
        move_pair(to, from, size, 64, isa);
    } else if (size <= LARGEST_PAIR) {
        move_pair(to, from, size, 128, isa);
    } else {
        move_long(to, from, size, isa);
    }
}

struct run {
    char *to;
    ptrdiff_t to_stride;
    const char *from;
    size_t from_stride;
    size_t size;
    size_t count;
};

INLINE void advance(struct run *run)
{
    run->to += run->to_stride;
    run->from += run->from_stride;
}

/* Blocks of `width` to twice `width` bytes. */
INLINE void copy_class(struct run run, size_t width, enum isa isa)
{
    if (run.size == width) {
#pragma GCC unroll 4
        for (; run.count > 0; run.count--, advance(&run))
            move(run.to, run.from, width, isa);
    } else if (width > 1 && run.size == width + width / 2) { /* such as x, y and z */
#pragma GCC unroll 4
        for (; run.count > 0; run.count--, advance(&run)) {
            move(run.to, run.from, width, isa);
            move(run.to + width, run.from + width, width / 2, isa);
        }
    } else {
        for (; run.count > 0; run.count--, advance(&run))
            move_pair(run.to, run.from, run.size, width, isa);
    }
}

INLINE void copy_strided(struct run run, enum isa isa)
{
    if (run.size < 16) {
        if (run.size >= 8)
            copy_class(run, 8, isa);
        else if (run.size >= 4)
            copy_class(run, 4, isa);
        else if (run.size >= 2)
            copy_class(run, 2, isa);
        else
            copy_class(run, 1, isa);
    } else if (run.size < 32) {
        copy_class(run, 16, isa);
    } else if (run.size < 64) {
        copy_class(run, 32, isa);
    } else if (run.size < 128) {
        copy_class(run, 64, isa);
    } else if (run.size <= LARGEST_PAIR) {
        copy_class(run, 128, isa);
    } else {
        for (; run.count > 0; run.count--, advance(&run))
            move_long(run.to, run.from, run.size, isa);
    }
}

INLINE void copy_listed(char *origin, const struct span *spans, const char *from, size_t count,
                        enum isa isa)
{
    for (const struct span *span = spans; span < spans + count; span++) {
        const size_t size = span[1].start - span->start;
        move_any(origin + span->offset, from, size, isa);
        from += size;
    }
}

static void strided_portable(char *to, ptrdiff_t to_stride, const char *from, size_t from_stride,
                             size_t size, size_t count)
{
    copy_strided((struct run){to, to_stride, from, from_stride, size, count}, ISA_BASELINE);
}

static void listed_portable(char *origin, const struct span *spans, const char *from, size_t count)
{
    copy_listed(origin, spans, from, count, ISA_BASELINE);
}

const struct kernels portable_kernels = {strided_portable, listed_portable};

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

AVX2 static void strided_avx2(char *to, ptrdiff_t to_stride, const char *from, size_t from_stride,
                              size_t size, size_t count)
{
    copy_strided((struct run){to, to_stride, from, from_stride, size, count}, ISA_AVX2);
}

AVX2 static void listed_avx2(char *origin, const struct span *spans, const char *from, size_t count)
{
    copy_listed(origin, spans, from, count, ISA_AVX2);
}

static const struct kernels avx2_kernels = {strided_avx2, listed_avx2};

/* __builtin_cpu_supports would link a constructor that runs CPUID, which traps in a virtual
 * machine, at the start of every process that has the preload. */
static bool cpu_has_avx2(void)
{
    enum { SAVES_SSE_AND_AVX_STATE = 6 };
    unsigned eax, ebx, ecx, edx;

    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE))
        return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    return (eax & SAVES_SSE_AND_AVX_STATE) == SAVES_SSE_AND_AVX_STATE &&
           __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_AVX2);
}
#endif

const struct kernels *kernels_for_cpu(void)
{
#ifdef __x86_64__
    if (cpu_has_avx2())
        return &avx2_kernels;
#endif
    return &portable_kernels;
}
