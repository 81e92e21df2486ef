#include "patches/io/support/flat_struct.h"

#include "patches/io/support/flat_type.h"

/* MPICH builds a distributed array from structs. */
static bool is_struct(struct type_contents *contents)
{
    return contents->combiner == MPI_COMBINER_STRUCT || contents->combiner == MPI_COMBINER_DARRAY;
}

static bool make_flat(struct record *record, void *type)
{
    struct flat_buffer_type *const known = (struct flat_buffer_type *)record;
    struct typemap *const map = type_has_constructor(type, is_struct) ? typemap_read(type) : NULL;
    known->flat = NULL;
    const bool is_done = !map || map->element == MPI_DATATYPE_NULL || map->has_pair ||
                         flat_type_make(map, &known->flat);
    typemap_free(map);
    return is_done;
}

void flatten_struct(mpi_type *type, const struct fix *fix)
{
    static const struct record_type flat_types = {KIND_DATATYPE, sizeof(struct flat_buffer_type),
                                                  .create = make_flat,
                                                  .free = flat_buffer_type_free};
    if (*type == MPI_DATATYPE_NULL || type_is_predefined(*type))
        return;
    struct flat_buffer_type spare;
    const struct flat_buffer_type *known =
        (struct flat_buffer_type *)record_get(&flat_types, *type, &spare.record);
    if (!known)
        fix_give_up(fix, "there is no memory for a list of the blocks");
    else if (known->flat && fix_engage(fix))
        *type = known->flat;
}
