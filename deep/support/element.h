/* The predefined datatypes, and how a value lies in memory. */
#pragma once

#include "deep/support/case.h"

#include <mpi.h>

/* The standard's groups of types, which decide the operations that a type takes. */
enum sort {
    SORT_SIGNED = 1,
    SORT_UNSIGNED = 2,
    SORT_FOREIGN_INTEGER = 4, /* Fortran's, and the multi-language types */
    SORT_REAL = 8,
    SORT_COMPLEX = 16,
    SORT_LOGICAL = 32,
    SORT_BYTE = 64,
    SORT_PAIR = 128,
    SORT_CHARACTER = 256,
    SORT_ANY = 511,
};

/* A number in memory. A complex number and a pair have two. */
struct part {
    int offset, size;
    bool is_real;
};

struct element {
    const char *name;
    MPI_Datatype handle;
    enum sort sort;
    int extent, alignment;
    int external_size; /* of each part, in external32 */
    struct part parts[2];
};

/* An integer is in `bits`. All else is in `numbers`, and is exact in every type. */
struct value {
    uint64_t bits;
    double numbers[2];
};

extern const struct element *const element_unsigned;

/* One whose sort is in the set. */
const struct element *element_draw(unsigned sorts, int index);

int element_size(const struct element *element);
void element_store(const struct element *element, unsigned char *to, struct value value);

/* Marks the bytes of the extent that carry no value, and that a library may therefore change. */
bool element_has_padding(const struct element *element);
void element_mark_padding(const struct element *element, unsigned char *marks);

/* A type signature is a number of repeats of a motif. Amounts of data are counted in motifs. */
enum { LONGEST_MOTIF = 3 };
struct motif {
    int length;
    const struct element *elements[LONGEST_MOTIF];
    int size, alignment;
};

const struct motif *motif_of(const struct element *element);
const struct motif *motif_draw(unsigned sorts);

/* An amount for each of so many blocks, on either side of the libraries' thresholds. */
int amount_draw(const struct motif *motif, int blocks, int percent_large);
