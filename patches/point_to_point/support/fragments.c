#include "patches/point_to_point/support/fragments.h"

#include "shim/mpi/buffer.h"
#include "shim/mpi/object_table.h"
#include "shim/mpi/typemap.h"

/* A cell of 8 KiB, less its headers. Every fragment is a whole number of units. */
enum { LONGEST_WHOLE_MESSAGE = 8000, UNIT = 16 };

struct layout {
    struct record record;
    bool may_split;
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

static bool read_layout(struct record *record, void *type)
{
    struct typemap *const map = typemap_read(type);
    if (!map)
        return false;
    ((struct layout *)record)->may_split =
        (!typemap_is_contiguous(map) || map->seems_gapped) && has_misaligned_element(map);
    typemap_free(map);
    return true;
}

bool fragments_may_split(mpi_count count, mpi_type type)
{
    static const struct record_type layouts = {KIND_DATATYPE, sizeof(struct layout),
                                               .create = read_layout};
    if (block_bytes(count, type) <= LONGEST_WHOLE_MESSAGE)
        return false;
    struct layout spare;
    const struct layout *known = (struct layout *)record_get(&layouts, type, &spare.record);
    return known && known->may_split;
}
