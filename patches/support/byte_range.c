#include "patches/support/byte_range.h"

#include "shim/mpi/typemap.h"

#include <limits.h>
#include <stdlib.h>

/* The runs are only counted while the arrays are NULL. */
struct runs {
    mpi_count to_skip, bytes_left;
    size_t count;
    int *lengths;
    mpi_aint *offsets;
    mpi_aint last_offset;
    int last_length;
};

static void add_block(struct runs *runs, mpi_aint offset, int length)
{
    if (runs->count == 0 || offset != runs->last_offset + runs->last_length ||
        length > INT_MAX - runs->last_length) {
        runs->count++;
        runs->last_offset = offset;
        runs->last_length = 0;
    }
    runs->last_length += length;
    if (runs->lengths) {
        runs->lengths[runs->count - 1] = runs->last_length;
        runs->offsets[runs->count - 1] = runs->last_offset;
    }
}

static bool add_run(const struct typemap_run *run, void *context)
{
    struct runs *const runs = context;
    const mpi_count whole = run->count * run->element_size;
    const mpi_count skipped = whole < runs->to_skip ? whole : runs->to_skip;
    const mpi_count length =
        whole - skipped < runs->bytes_left ? whole - skipped : runs->bytes_left;
    for (mpi_count done = 0; done < length; done += INT_MAX)
        add_block(runs, run->offset + skipped + done,
                  length - done < INT_MAX ? (int)(length - done) : INT_MAX);
    runs->to_skip -= skipped;
    runs->bytes_left -= length;
    return runs->bytes_left > 0;
}

static mpi_type list_runs(const struct typemap *map, mpi_count skipped, mpi_count bytes)
{
    const mpi_count items = (skipped + bytes + map->size - 1) / map->size;
    mpi_type made = MPI_DATATYPE_NULL;
    struct runs counted = {.to_skip = skipped, .bytes_left = bytes};
    typemap_walk(map, items, add_run, &counted);
    struct runs runs = {skipped, bytes, .lengths = calloc(counted.count + 1, sizeof(int)),
                        .offsets = calloc(counted.count + 1, sizeof(mpi_aint))};
    if (runs.lengths && runs.offsets && counted.count <= INT_MAX) {
        typemap_walk(map, items, add_run, &runs);
        if (mpi_Type_create_hindexed((int)runs.count, runs.lengths, runs.offsets, MPI_BYTE,
                                     &made) == MPI_SUCCESS)
            mpi_Type_commit(&made);
    }
    free(runs.lengths);
    free(runs.offsets);
    return made;
}

mpi_type byte_range_type(mpi_type type, mpi_count skipped, mpi_count bytes)
{
    struct typemap *const map = typemap_read(type);
    mpi_type made = map && map->size > 0 ? list_runs(map, skipped, bytes) : MPI_DATATYPE_NULL;
    typemap_free(map);
    return made;
}
