/* The predefined datatypes, in the groups by which the standard says which operations take them. */
#pragma once

#include "calls/mpi.h"

enum type_group {
    GROUP_SIGNED = 1 << 0,
    GROUP_UNSIGNED = 1 << 1,
    GROUP_FORTRAN_INTEGER = 1 << 2, /* and MPI_AINT, MPI_OFFSET and MPI_COUNT */
    GROUP_REAL = 1 << 3,
    GROUP_COMPLEX = 1 << 4,
    GROUP_LOGICAL = 1 << 5,
    GROUP_BYTE = 1 << 6,
    GROUP_PAIR = 1 << 7,
    GROUP_CHARACTER = 1 << 8,
    GROUP_PACKED = 1 << 9,
    GROUP_DERIVED = 1 << 10,
    GROUP_UNKNOWN = 1 << 11, /* a library's own type, or one that may stand for a predefined one */
};

struct named_type {
    char name[32];
    enum type_group group;
};

/* NULL for any other type. */
const struct named_type *named_type(mpi_type type);

/* For a message. */
const char *type_name(mpi_type type);
