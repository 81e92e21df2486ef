/* Random datatypes, each with the type map that the standard gives it. */
#pragma once

#include "deep/support/element.h"

struct type {
    MPI_Datatype handle;
    const char *text;
    int combiner;
    const struct motif *motif;
    long length;       /* in elements */
    MPI_Aint *offsets; /* of each element */
    MPI_Aint lb, ub;
    MPI_Aint first, end; /* of the bytes that its elements take */
};

struct type_wish {
    const struct motif *motif;
    struct dice dice;
    bool for_file; /* offsets that only rise from 0, with holes of whole elements */
};

static inline MPI_Aint type_extent(const struct type *type)
{
    return type->ub - type->lb;
}

/* The offset of an element in an array of the type. */
static inline MPI_Aint type_offset(const struct type *type, long index)
{
    return index / type->length * type_extent(type) + type->offsets[index % type->length];
}

/* Each type is committed, and is freed with the others by types_free(). */

/* So many motifs under so many constructors. No two elements of an array of it overlap. */
const struct type *type_draw(struct type_wish *wish, int motifs, int depth);

/* A column of a matrix, resized so that the next column follows. */
const struct type *type_column(struct type_wish *wish, int rows, int pitch);

const struct type *type_resized(const struct type *inner, MPI_Aint lb, MPI_Aint extent);

/* The same at an absolute address, for MPI_BOTTOM. */
MPI_Datatype type_at(const struct type *type, const void *address);

void types_free(void);

int divisor_draw(struct dice *dice, int number);
