/* The external32 representation, for the fixes that take it over from the library. */
#pragma once

#include "shim/catalogue/fix.h"
#include "shim/mpi/typemap.h"

/* The kinds of basic element, by how a library can get them wrong. */
enum external_kind {
    EXTERNAL_NARROW = 1 << 0,          /* bytes, and integers of up to 32 bits */
    EXTERNAL_WIDE = 1 << 1,            /* floating point, and the wider integers */
    EXTERNAL_FORTRAN_COMPLEX = 1 << 2, /* two of those */
    EXTERNAL_WCHAR = 1 << 3,           /* 2 bytes, whatever it is in memory */
    EXTERNAL_LONG = 1 << 4,            /* 4 bytes, likewise */
    EXTERNAL_LONG_DOUBLE = 1 << 5,     /* IEEE binary128 */
    EXTERNAL_SAME_SIZE = EXTERNAL_NARROW | EXTERNAL_WIDE | EXTERNAL_FORTRAN_COMPLEX,
    EXTERNAL_ANY = (1 << 6) - 1,
};

/* The type map of a well-formed call in external32, or NULL. */
struct typemap *external32_map(const struct external_call *call);

/* Whether the library is MPICH, and this a type of which it can convert no element. */
bool external32_confuses_mpich(const struct typemap *map);

/* Serve a call run by run. Elements of the given kinds, and those that keep their size, are
 * converted here. The library's forms of the others are what its users have stored, so they go on
 * to `next` under their predefined types, unless it has no such form. */
int external32_serve(const struct external_call *call, const struct step *next,
                     const struct typemap *map, unsigned kinds);

/* A whole hook: serve the call if its type holds an element of these kinds. */
int external32_mend(struct external_call *call, const struct step *next, const struct fix *fix,
                    unsigned kinds);

/* ROMIO converts a file's data through these calls too. */
#define ON_EXTERNAL32(hook) ON_FAMILY_FORMS(external, BLOCKING | INNER_CALLS, hook)

// clang-format off
#define NEED_ROMIOS_CALLS {.only_on = LIBRARY_MPICH, .inner_call = "*MPI_Pack_external*", .is_for_part = true, \
    .otherwise = "files in external32 stay wrong, since the library's calls to itself bypass " \
                 "a preload (-Bsymbolic-functions)"}
// clang-format on
