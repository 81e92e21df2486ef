#include "calls/mpi.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_type.h"

extern const struct fix vector_stride0;

static const size_t *basic_sizes;

static bool is_data(const struct opal_entry *entry)
{
    return entry->type != OPAL_ENTRY_LOOP && entry->type != OPAL_ENTRY_END;
}

/* The optimiser joins an entry or a loop to what went before only if it is marked as contiguous.
 * Without the mark it describes the same data. */
static void keep_apart(struct opal_entry *entries, size_t count)
{
    for (size_t i = 0; i + 1 < count; i++) {
        const struct opal_entry *vector = &entries[i];
        const ptrdiff_t size = (ptrdiff_t)basic_sizes[vector->type];
        if (!is_data(vector) || vector->wide < 2 || vector->run.stride == size)
            continue;
        size_t data = i + 1;
        while (data < count && entries[data].type == OPAL_ENTRY_LOOP)
            data++;
        if (data < count && is_data(&entries[data]) && entries[i + 1].flags & OPAL_CONTIGUOUS &&
            entries[data].run.offset == vector->run.offset + (ptrdiff_t)vector->wide * size &&
            fix_engage(&vector_stride0))
            entries[i + 1].flags &= (uint16_t)~OPAL_CONTIGUOUS;
    }
}

static int watch(struct type_commit_call *call, const struct step *next)
{
    const struct library *library = library_of(API_MPI);
    mpi_type type = call->datatype ? mpi_type_load(call->datatype, 0) : NULL;
    if (type && type != MPI_DATATYPE_NULL && !open_mpi_is_committed(type)) {
        const struct opal_description plain = open_mpi_plain_description(type, library->version);
        keep_apart(plain.entries, plain.used);
    }
    return pass_on(call, next);
}

static const char *find_sizes(void)
{
    basic_sizes = library_variable(library_of(API_MPI), "opal_datatype_local_sizes");
    return basic_sizes ? op_layout_check() : "the library hides a table that this fix needs";
}

const struct fix vector_stride0 = {
    .id = "vector-stride0",
    .summary = "A vector in a struct moves the wrong data if the next member lies where the "
               "vector would end without its stride",
    .cause = "Open MPI's MPI_Type_commit joins two such members into one block, and forgets the "
             "stride. A stride of 0 is the usual case.",
    .repair = "The second member is marked so that it is not joined.",
    .calls = "MPI_Type_commit",
    .upstream = "https://github.com/open-mpi/ompi/issues/5540",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(4, 0, 2)}),
    .needs = NEEDS({.library = LIBRARY_OPEN_MPI,
                    .since = VERSION(3, 1, 0),
                    .before = VERSION(4, 0, 2),
                    .otherwise = "this fix works only with Open MPI 3.1 to 4.0.1"},
                   NEED_RELEASE_BUILD),
    .after_start = find_sizes,
    .hooks = HOOKS(ON(Type_commit, watch)),
};
