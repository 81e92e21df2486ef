/* Nearly every call is plainly right. These tests let one through on what is already known of its
 * handles, with no call of their own. Whatever they hold back is judged in full, and may be right.
 */
#pragma once

#include "checks/blocks.h"

/* Bounds that hold all of a buffer's data, and perhaps more. */
struct bounds {
    uintptr_t start, end;
};

#define SIEVE __attribute__((always_inline)) static inline

/* Neither null nor MPI_IN_PLACE, which is 1 or -1. */
SIEVE bool is_plain_address(const void *address)
{
    return (intptr_t)address > 1;
}

/* Of the items from `first` up to `end`. */
SIEVE struct bounds bounds_of(const void *address, mpi_count first, mpi_count end,
                              const struct type_facts *type)
{
    const uintptr_t base = (uintptr_t)address + (uintptr_t)type->first;
    return (struct bounds){base + (uintptr_t)first * (uintptr_t)type->extent,
                           base + (uintptr_t)(end - 1) * (uintptr_t)type->extent +
                               (uintptr_t)type->length};
}

SIEVE bool bounds_are_apart(struct bounds a, struct bounds b)
{
    return a.end <= b.start || b.end <= a.start;
}

SIEVE const struct type_facts *plain_type(mpi_type type)
{
    const struct type_facts *facts = type_facts_known(type);
    return facts && facts->extent >= 0 ? facts : NULL;
}

SIEVE bool is_plain_buffer(const void *address, mpi_count count, mpi_type type, int blocks,
                           struct bounds *bounds)
{
    *bounds = (struct bounds){0};
    if (count == 0 || blocks == 0)
        return blocks == 0 || address != MPI_IN_PLACE;
    const struct type_facts *facts = plain_type(type);
    if (!facts || count < 0 || !is_plain_address(address))
        return false;
    *bounds = bounds_of(address, 0, (mpi_count)((uint64_t)count * (uint64_t)blocks), facts);
    return true;
}

SIEVE bool are_plain_typed_blocks(const struct blocks *blocks, struct bounds *bounds)
{
    if (!is_plain_address(blocks->address) || !blocks->counts.narrow ||
        !blocks->displacements.narrow || !blocks->types)
        return false;
    *bounds = (struct bounds){UINTPTR_MAX, 0};
    for (size_t i = 0; i < (size_t)blocks->peers.count; i++) {
        const mpi_count count = mpi_counts_at(blocks->counts, blocks->large, i);
        if (count == 0)
            continue;
        const struct type_facts *type = plain_type(mpi_type_load(blocks->types, i));
        if (!type || count < 0)
            return false;
        const uintptr_t at =
            (uintptr_t)mpi_counts_at(blocks->displacements, blocks->wide_displacements, i);
        const struct bounds block =
            bounds_of((const void *)((uintptr_t)blocks->address + at), 0, count, type);
        bounds->start = block.start < bounds->start ? block.start : bounds->start;
        bounds->end = block.end > bounds->end ? block.end : bounds->end;
    }
    return true;
}

SIEVE bool are_plain_blocks(const struct blocks *blocks, struct bounds *bounds)
{
    const int peers = blocks->peers.count;
    if (!has_arrays(blocks->holding) || peers == 0)
        return is_plain_buffer(blocks->address, blocks->count, blocks->type,
                               blocks->holding == ONE_BLOCK ? peers > 0 : peers, bounds);
    if (blocks->holding == TYPED_BLOCKS)
        return are_plain_typed_blocks(blocks, bounds);
    const struct type_facts *type = plain_type(blocks->type);
    if (!type || !is_plain_address(blocks->address) || !blocks->counts.narrow ||
        !blocks->displacements.narrow)
        return false;
    mpi_count first = INT64_MAX, end = INT64_MIN, signs = 0;
    for (size_t i = 0; i < (size_t)peers; i++) {
        const mpi_count count = mpi_counts_at(blocks->counts, blocks->large, i);
        const mpi_count at = mpi_counts_at(blocks->displacements, blocks->large, i);
        const mpi_count after = (mpi_count)((uint64_t)at + (uint64_t)count);
        signs |= count;
        first = count && at < first ? at : first;
        end = count && after > end ? after : end;
    }
    *bounds = signs ? bounds_of(blocks->address, first, end, type) : (struct bounds){0};
    return signs >= 0;
}
