/* What Open MPI knows of a datatype, read without a call. It needs op_layout_check. */
#pragma once

#include "shim/libraries/abi/open_mpi_op.h"

static inline const struct opal_datatype *opal_type_of(mpi_type type)
{
    return (const struct opal_datatype *)type;
}

/* Whether the items lie in order and without a gap, from the type's true lower bound on. */
static inline bool open_mpi_is_contiguous(mpi_count count, mpi_type type)
{
    const struct opal_datatype *facts = opal_type_of(type);
    return facts->flags & OPAL_CONTIGUOUS &&
           (count == 1 || facts->ub - facts->lb == (ptrdiff_t)facts->size);
}

/* False too for a null pointer and MPI_DATATYPE_NULL, which the library has the right error for. */
static inline bool open_mpi_is_committed(mpi_type type)
{
    return type && type != MPI_DATATYPE_NULL && opal_type_of(type)->flags & OPAL_COMMITTED;
}

/* The description that the constructors build, before MPI_Type_commit optimises it. This is its
 * place up to 4.1. Its counts had 32 bits before 4.0.1. */
static inline struct opal_description open_mpi_plain_description(mpi_type type, unsigned version)
{
    enum { ELEMENTS_ALIGNMENT_LOOPS = 16, NAME = 64 };
    const void *place = (const char *)(opal_type_of(type) + 1) + ELEMENTS_ALIGNMENT_LOOPS + NAME;
    const struct {
        uint32_t length, used;
        struct opal_entry *entries;
    } *old = place;
    return version < VERSION(4, 0, 1)
               ? (struct opal_description){old->length, old->used, old->entries}
               : *(const struct opal_description *)place;
}

/* A committed type that the program has made. */
static inline bool open_mpi_is_derived(mpi_type type)
{
    enum { OMPI_PREDEFINED = 0x200 };
    return open_mpi_is_committed(type) && !(opal_type_of(type)->flags & OMPI_PREDEFINED);
}
