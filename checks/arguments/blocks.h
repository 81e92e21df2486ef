/* The rules for a buffer that holds a block for each peer, with arrays that describe the blocks. */
#pragma once

#include "checks/arguments/buffers.h"

/* Each block is `count` of `type`, and they lie side by side, unless the arrays below say else. */
struct blocks {
    const struct buffer_names *names;
    const void *address;
    mpi_count count;
    mpi_type type;
    struct neighbourhood peers;

    enum holding holding;
    bool large, wide_displacements;
    union mpi_counts counts, displacements;
    const struct mpi_type_cell *types;
};

static inline bool has_arrays(enum holding holding)
{
    return holding == VARIED_BLOCKS || holding == TYPED_BLOCKS;
}

void judge_blocks(const struct subject *subject, const struct blocks *sent,
                  const struct blocks *received, const char *remedy);

void report_null_array(const struct subject *subject, const char *name, int length);
