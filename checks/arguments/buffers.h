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

struct region region_of(uintptr_t address, mpi_count count, const struct type_facts *type);

/* MPI_BOTTOM is a null pointer too, but comes with a type that holds real addresses. */
bool is_null_page(const void *address, struct region region);

/* Judges the address of items of a sound type, and returns where they lie. */
struct region judge_items(const struct subject *subject, const struct buffer_names *names,
                          const void *address, mpi_count count, mpi_type type,
                          const struct type_facts *facts);

/* Judges the count and type too, of a buffer that has `blocks` times `count` items side by side. */
struct region judge_buffer(const struct subject *subject, const struct buffer_names *names,
                           const void *address, mpi_count count, mpi_type type, int blocks);

void judge_overlap(const struct subject *subject, struct region sent, struct region received,
                   const char *remedy);

bool regions_cross(struct region a, struct region b);

/* Whether two regions are sure to share a byte. Data with gaps may be interleaved. */
bool regions_collide(struct region a, struct region b);

/* Whether a buffer is MPI_IN_PLACE, which is judged if so. */
bool is_in_place(const struct subject *subject, const struct buffer_names *names,
                 const void *address, enum in_place_use use, int root);
