#include "patches/point_to_point/support/fragments.h"

#include "patches/support/byte_range.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/object_table.h"
#include "shim/mpi/typemap.h"

/* A cell of 8 KiB, less its headers. Every fragment is a whole number of units. */
enum { LONGEST_WHOLE_MESSAGE = 8000, UNIT = 16 };

struct layout {
    struct record record;
    mpi_type as_bytes; /* NULL if no element can be split */
};

struct packing {
    mpi_count offset, item_size;
};

static bool stays_aligned(const struct typemap_run *run, void *context)
{
    struct packing *const packing = context;
    const bool is_aligned = UNIT % run->element_size == 0 &&
                            packing->offset % run->element_size == 0 &&
                            packing->item_size % run->element_size == 0;
    packing->offset += run->count * run->element_size;
    return is_aligned;
}

static bool has_misaligned_element(const struct typemap *map)
{
    if (map->has_pair)
        return true;
    if (map->element != MPI_DATATYPE_NULL)
        return block_bytes(1, map->element) > UNIT;
    return !typemap_walk(map, 1, stays_aligned, &(struct packing){0, map->size});
}

static bool may_split(mpi_type type)
{
    struct typemap *const map = typemap_read(type);
    const bool may =
        map && (!typemap_is_contiguous(map) || map->seems_gapped) && has_misaligned_element(map);
    typemap_free(map);
    return may;
}

static mpi_type in_bytes(mpi_type type);

/* A vector of items stays one, so that only a single item is listed. */
// NOLINTNEXTLINE(misc-no-recursion): a datatype is a tree
static mpi_type vector_in_bytes(mpi_type type)
{
    struct type_contents contents;
    mpi_type made = MPI_DATATYPE_NULL;
    if (type_is_predefined(type) || !type_contents_get(&contents, type))
        return made;
    const int combiner = contents.combiner;
    if (combiner == MPI_COMBINER_CONTIGUOUS || combiner == MPI_COMBINER_VECTOR ||
        combiner == MPI_COMBINER_HVECTOR) {
        mpi_type given = mpi_type_load(contents.types, 0), item = in_bytes(given);
        const mpi_count blocks =
            combiner == MPI_COMBINER_CONTIGUOUS ? 1 : *type_contents_counts(&contents, 1);
        const mpi_count length = *type_contents_counts(&contents, 1);
        const mpi_aint stride = combiner == MPI_COMBINER_CONTIGUOUS ? 0
                                : combiner == MPI_COMBINER_VECTOR
                                    ? *type_contents_counts(&contents, 1) * extent_of(given)
                                    : *type_contents_addresses(&contents, 1);
        if (item != MPI_DATATYPE_NULL && fits_int(blocks) && fits_int(length))
            mpi_Type_create_hvector((int)blocks, (int)length, stride, item, &made);
        if (item != MPI_DATATYPE_NULL)
            mpi_Type_free(&item);
    }
    type_contents_release(&contents);
    return made;
}

/* MPI_DATATYPE_NULL without memory. */
// NOLINTNEXTLINE(misc-no-recursion)
static mpi_type in_bytes(mpi_type type)
{
    mpi_count lb, extent;
    mpi_type blocks = vector_in_bytes(type), made = MPI_DATATYPE_NULL;
    if (blocks == MPI_DATATYPE_NULL)
        blocks = byte_range_type(type, 0, block_bytes(1, type));
    if (blocks == MPI_DATATYPE_NULL)
        return made;
    mpi_Type_get_extent_x(type, &lb, &extent);
    if (mpi_Type_create_resized(blocks, lb, extent, &made) == MPI_SUCCESS)
        mpi_Type_commit(&made);
    mpi_Type_free(&blocks);
    return made;
}

static void forget(struct record *record)
{
    struct layout *const layout = (struct layout *)record;
    if (layout->as_bytes)
        mpi_Type_free(&layout->as_bytes);
    layout->as_bytes = NULL;
}

static const struct record_type layouts = {KIND_DATATYPE, sizeof(struct layout), .free = forget};

static const struct layout *read_layout(mpi_type type)
{
    struct layout made = {0};
    if (may_split(type) && (made.as_bytes = in_bytes(type)) == MPI_DATATYPE_NULL)
        return NULL;
    const struct layout *kept = (struct layout *)record_add(&layouts, type, &made.record);
    if (!kept || kept->as_bytes != made.as_bytes)
        forget(&made.record);
    return kept;
}

void fragments_receive_as_bytes(mpi_count count, mpi_type *type, const struct fix *fix)
{
    const struct layout *known = (struct layout *)record_find(&layouts, *type);
    if ((known && !known->as_bytes) || block_bytes(count, *type) <= LONGEST_WHOLE_MESSAGE)
        return;
    if (!known && !(known = read_layout(*type)))
        fix_give_up(fix, "there is no memory for a list of the datatype's blocks");
    else if (known->as_bytes && fix_engage(fix))
        *type = known->as_bytes;
}

void fragments_stop(void)
{
    record_each(&layouts, forget);
}
