/* A type signature, the sequence of basic types in a message, as a hash that ranks can compare. */
#pragma once

#include "shim/mpi/typemap.h"

/* The hash is a polynomial with a term for each element, so that it does not depend on how a
 * sequence was put together. All zeros but `shift` = 1 is the empty sequence. */
struct signature {
    mpi_count bytes;
    uint64_t hash;
    uint64_t shift; /* the polynomial's base, to the power of the number of elements */
    bool untyped;   /* it matches whatever has as many bytes */
};

/* `map` may be NULL. */
struct signature signature_of(const struct typemap *map, mpi_count size);
struct signature signature_repeat(struct signature item, mpi_count count);

/* Scatters a number's bits. */
static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}
