/* The rules for the buffers of a call: their addresses, counts and datatypes. */
#pragma once

#include "checks/arguments/rules.h"
#include "checks/arguments/type_facts.h"
#include "shim/mpi/collective.h"

/* What the standard calls a buffer's arguments in some function. */
struct buffer_names {
    const char *address, *count, *type;
    const char *counts, *displacements, *types;
};

extern const struct buffer_names send_names, receive_names, only_buffer_names;

/* Where some data lies. Its first and last byte are data, and so is all of it if it is dense. */
struct region {
    uintptr_t start, end; /* equal if there is no data, or its arguments are wrong */
    bool dense;
};

void report_negative_count(const struct subject *subject, const char *name, mpi_count count);
void report_bad_buffer(const struct subject *subject, const struct buffer_names *names,
                       const void *address, mpi_count count, mpi_type type);

static inline struct region region_of(uintptr_t address, mpi_count count,
                                      const struct type_facts *type)
{
    if (type->length == 0)
        return (struct region){0};
    const uintptr_t start = address + (uintptr_t)type->first;
    const uintptr_t reach = (uintptr_t)(count - 1) * (uintptr_t)type->extent;
    const uintptr_t end = start + (uintptr_t)type->length;
    const bool dense = type->dense && (count == 1 || type->size == type->extent);
    if (type->extent < 0)
        return (struct region){start + reach, end, dense};
    return (struct region){start, end + reach, dense};
}

/* MPI_BOTTOM is a null pointer too, but comes with a type that holds real addresses. */
static inline bool is_null_page(const void *address, struct region region)
{
    return !address && region.start != region.end && region.start < 4096;
}

/* Judges the address of items of a sound type, and returns where they lie. */
static inline struct region judge_items(const struct subject *subject,
                                        const struct buffer_names *names, const void *address,
                                        mpi_count count, mpi_type type,
                                        const struct type_facts *facts)
{
    if (count <= 0)
        return (struct region){0};
    const struct region region = region_of((uintptr_t)address, count, facts);
    if (!is_null_page(address, region))
        return region;
    report_bad_buffer(subject, names, address, count, type);
    return (struct region){0};
}

/* Judges the count and type too, of a buffer that has `blocks` times `count` items side by side. */
static inline struct region judge_buffer(const struct subject *subject,
                                         const struct buffer_names *names, const void *address,
                                         mpi_count count, mpi_type type, int blocks)
{
    if (count == 0 || blocks == 0)
        return (struct region){0};
    struct type_facts spare;
    const struct type_facts *facts = count > 0 ? type_facts(type, &spare) : NULL;
    if (facts)
        return judge_items(subject, names, address, (mpi_count)((uint64_t)count * (uint64_t)blocks),
                           type, facts);
    report_bad_buffer(subject, names, address, count, type);
    return (struct region){0};
}

void judge_overlap(const struct subject *subject, struct region sent, struct region received,
                   const char *remedy);

static inline bool regions_cross(struct region a, struct region b)
{
    return a.start < b.end && b.start < a.end;
}

/* Whether two regions are sure to share a byte. Data with gaps may be interleaved. */
bool regions_collide(struct region a, struct region b);

void judge_in_place(const struct subject *subject, const struct buffer_names *names,
                    enum in_place_use use, int root);

/* Whether a buffer is MPI_IN_PLACE, which is judged if so. */
static inline bool is_in_place(const struct subject *subject, const struct buffer_names *names,
                               const void *address, enum in_place_use use, int root)
{
    if (address != MPI_IN_PLACE)
        return false;
    judge_in_place(subject, names, use, root);
    return true;
}
