/* A datatype's type map, read back through MPI's envelope and contents calls. */
#pragma once

#include "shim/mpi/type_contents.h"

/* Basic elements of one type, side by side. A pair type such as MPI_DOUBLE_INT gives two runs. */
struct typemap_run {
    mpi_type element; /* predefined, or one of the MPI_Type_create_f90 types */
    mpi_count element_size;
    mpi_aint offset; /* in bytes, from the buffer's address */
    mpi_count count;
};

/* The facts of one item. It holds no handle but predefined ones, so it may outlive its datatype. */
struct typemap {
    mpi_count size, extent;
    mpi_count elements;
    mpi_type element;  /* the type of every element; MPI_DATATYPE_NULL if they differ or are none */
    bool has_pair;     /* it is built from a pair type, or is one */
    bool dense;        /* the data lies in order and without a gap, from `first` on */
    bool seems_gapped; /* a block is empty, or a member has gaps that the whole may not have */
    mpi_aint first;    /* the offset of the first element */
    mpi_aint low, end; /* the true bounds. A library's own may take in members that are empty. */

    size_t part_count;
    struct typemap_part *parts;
    struct typemap *next_made;
};

/* NULL for MPI_DATATYPE_NULL, an unknown combiner or a lack of memory. The time and memory are
 * those of the constructors' arguments, not of the data. */
struct typemap *typemap_read(mpi_type type);
void typemap_free(struct typemap *map);

/* Returns false to stop the walk. */
typedef bool typemap_visitor(const struct typemap_run *run, void *context);

/* Visit `count` items in type map order. Runs are never empty, and neighbours of one type come
 * merged. False if the visitor stopped it. */
bool typemap_walk(const struct typemap *map, mpi_count count, typemap_visitor *visit,
                  void *context);

/* Whether any number of items lie in order and without a gap. */
static inline bool typemap_is_contiguous(const struct typemap *map)
{
    return map->dense && map->size == map->extent;
}
