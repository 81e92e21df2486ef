#include "shim/libraries/abi/opal_convertor.h"

#include "functions/opal.h"
#include "shim/libraries/library.h"

#include <stdlib.h>

/* The known message: COUNT vectors of BLOCKS ints each, read up to the middle of an int. */
enum {
    BLOCKS = 3,
    STRIDE = 20,
    OFFSET = 8,
    COUNT = 7,
    POSITION = 5,
    SIZE = BLOCKS * 4,
    END = OFFSET + (BLOCKS - 1) * STRIDE + 4,
};

static bool is_known_datatype(const struct opal_datatype *type)
{
    return type->size == SIZE && type->true_lb == OFFSET && type->true_ub == END &&
           type->lb == OFFSET && type->ub == END;
}

static bool is_known_convertor(const struct opal_convertor *convertor,
                               const struct opal_datatype *type, const char *buffer)
{
    const uint32_t kind = OPAL_RECEIVES | OPAL_HOMOGENEOUS;

    return (convertor->flags & (kind | OPAL_SENDS | OPAL_ONE_BLOCK | OPAL_COMPLETED)) == kind &&
           convertor->local_size == (size_t)COUNT * SIZE && convertor->datatype == type &&
           convertor->count == COUNT && convertor->buffer == buffer && convertor->stack_pos == 1 &&
           convertor->position == POSITION;
}

static bool read_layout(struct opal_layout *layout, const struct opal_convertor *convertor)
{
    if (convertor->description->used != 1)
        return false;
    const struct opal_entry *const entry = convertor->description->entries;
    layout->count_is_narrow = entry->narrow == BLOCKS;
    layout->description_offset =
        (size_t)((const char *)convertor->description - (const char *)convertor->datatype);
    layout->destruct_datatype = convertor->datatype->object.class->destruct;
    const struct opal_run run = opal_run_of(layout, entry);
    return run.count == BLOCKS && run.block_size == 4 && run.stride == STRIDE &&
           run.offset == OFFSET;
}

static bool has_functions(void)
{
    return opal_has(opal_datatype_create) && opal_has(opal_datatype_add) &&
           opal_has(opal_datatype_commit) && opal_has(opal_datatype_destroy) &&
           opal_has(opal_convertor_create) && opal_has(opal_convertor_prepare_for_recv) &&
           opal_has(opal_convertor_set_position_nocheck);
}

/* No field is written, and no pointer followed, before those around it were seen in place. */
static bool probe_convertor(struct opal_layout *layout, const struct opal_datatype *type,
                            int32_t arch)
{
    struct opal_convertor *const convertor = real_opal_convertor_create(arch, 0);
    char buffer[COUNT * END] = {0};
    size_t position = POSITION;
    bool known = convertor->remote_arch == (uint32_t)arch;

    if (known) {
        convertor->flags |=
            OPAL_SKIP_DEVICE_INIT; /* inside MPI_Init there is no driver to ask yet */
        real_opal_convertor_prepare_for_recv(convertor, type, COUNT, buffer);
        real_opal_convertor_set_position_nocheck(convertor, &position);
        known = is_known_convertor(convertor, type, buffer) && read_layout(layout, convertor);
    }
    free(convertor);
    return known;
}

const char *opal_layout_probe(struct opal_layout *layout, const struct library *library)
{
    static const char unknown[] = "its convertor has a layout that mpimend does not know";
    const struct opal_datatype *const int4 = library_variable(library, "opal_datatype_int4");
    const int32_t *const arch = library_variable(library, "opal_local_arch");

    layout->basic_sizes = library_variable(library, "opal_datatype_local_sizes");
    if (!library_is_known(library) || !has_functions() || !int4 || !arch || !layout->basic_sizes)
        return unknown;
    struct opal_datatype *type = real_opal_datatype_create(1);
    real_opal_datatype_add(type, int4, BLOCKS, OFFSET, STRIDE);
    real_opal_datatype_commit(type);
    const bool known = is_known_datatype(type) && probe_convertor(layout, type, *arch);
    real_opal_datatype_destroy(&type);
    return known ? NULL : unknown;
}
