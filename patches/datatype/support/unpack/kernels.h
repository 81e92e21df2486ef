/* The innermost copy loops. They read and write exactly the bytes named, never a gap. */
#pragma once

#include "patches/datatype/support/unpack/shape.h"

struct kernels {
    /* Copies `count` blocks of `size` bytes, with a stride of its own on each side. */
    void (*strided)(char *to, ptrdiff_t to_stride, const char *from, size_t from_stride,
                    size_t size, size_t count);
    /* Copies the packed bytes at `from` to `count` spans. */
    void (*listed)(char *origin, const struct span *spans, const char *from, size_t count);
};

extern const struct kernels portable_kernels;

/* The fastest kernels that this CPU can run. */
const struct kernels *kernels_for_cpu(void);
