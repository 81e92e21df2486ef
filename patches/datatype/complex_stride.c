#include "calls/opal.h"
#include "shim/catalogue/fix.h"

extern const struct fix complex_stride;

enum { LONGEST_TYPED_BLOCK = 8 };

static struct opal_layout layout;

static bool loses_remainder(const struct opal_entry *entry)
{
    if (entry->type < OPAL_ENTRY_FIRST_COMPLEX || entry->type > OPAL_ENTRY_LAST_COMPLEX)
        return false;
    const struct opal_run run = opal_run_of(&layout, entry);
    const size_t size = layout.basic_sizes[entry->type];
    return run.count > 1 && run.block_size <= LONGEST_TYPED_BLOCK * size &&
           run.stride % (ptrdiff_t)size != 0;
}

/* Such runs become bytes, as the optimiser itself makes bytes of unlike types that it merges. */
static int commit_as_bytes(struct opal_datatype *type)
{
    const int result = real_opal_datatype_commit(type);
    const struct opal_description *const description = opal_description_of(&layout, type);

    for (size_t i = 0; i < description->used; i++) {
        struct opal_entry *const entry = &description->entries[i];
        if (loses_remainder(entry) && fix_engage(&complex_stride)) {
            entry->wide = opal_run_of(&layout, entry).block_size;
            entry->type = OPAL_ENTRY_BYTE;
            type->flags |= OPAL_RETYPED;
        }
    }
    return result;
}

static const char *prepare(const struct library *library)
{
    return opal_layout_probe(&layout, library);
}

const struct fix complex_stride = {
    .id = "complex-stride",
    .summary = "Complex numbers are read and written at wrong addresses if their stride is not a "
               "multiple of their size",
    .cause = "Open MPI 5.0 divides the stride of short blocks by the size of the element, and "
             "drops the remainder. An example is the double complex member in an array of 24-byte "
             "structs.",
    .repair = "When such a datatype is committed, those blocks are described to the library as "
              "bytes. This mends both sending and receiving.",
    .calls = "MPI_Type_commit",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPAL, .since = VERSION(5, 0, 0)}),
    .needs = NEEDS({.since = VERSION(5, 0, 0), .otherwise = "this fix works only with Open MPI 5"},
                   NEED_RELEASE_BUILD),
    .prepare = prepare,
    .hooks = HOOKS(INSTEAD_OF(opal_datatype_commit, commit_as_bytes)),
};
