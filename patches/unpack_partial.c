/* When a fragment ends inside an element, Open MPI's convertor finishes that element from the next
 * fragment and then goes on as if the block were not over, so the rest lands at wrong addresses.
 * It also takes that next fragment to hold all of the element, which is what 4.0.1 gets wrong.
 *
 * Between equal architectures, where a byte goes depends only on its offset in the message. So
 * the engine in patches/unpack/ knows nothing of elements, and a seek is one store. */
#include "calls/opal.h"
#include "patches/unpack/engine.h"
#include "shim/fix.h"

extern const struct fix unpack_partial;

static struct engine engine;

/* Before the library goes on with a convertor that we have moved, it must build its stack anew.
 * It does so from the start when it is asked to go backwards. */
static __attribute__((noinline)) void rebuild_stack(struct opal_convertor *convertor)
{
    size_t position = convertor->position;

    convertor->position = SIZE_MAX;
    convertor->partial_length = 0;
    real_opal_convertor_set_position_nocheck(convertor, &position);
}

static void give_back(struct opal_convertor *convertor)
{
    const uint32_t kind = convertor->flags & (OPAL_RECEIVES | OPAL_ONE_BLOCK | OPAL_COMPLETED);

    if (UNLIKELY(kind == OPAL_RECEIVES && convertor->stack_pos == OPAL_NO_STACK &&
                 convertor->position < convertor->local_size))
        rebuild_stack(convertor);
}

static int unpack(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                  size_t *bytes)
{
    if (engine_copy_plain(convertor, iov, *iov_count, bytes))
        return 1;
    if (!engine_takes(convertor)) {
        give_back(convertor);
        return real_opal_convertor_unpack(convertor, iov, iov_count, bytes);
    }
    if (convertor->position > 0) /* only what follows a cut can go astray */
        fix_engage(&unpack_partial);
    return engine_unpack(&engine, convertor, iov, iov_count, bytes);
}

static int seek(struct opal_convertor *convertor, size_t *position)
{
    if (!engine_takes(convertor)) {
        give_back(convertor);
        return real_opal_convertor_set_position_nocheck(convertor, position);
    }
    engine_seek(convertor, *position);
    return 0;
}

static int list_blocks(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                       size_t *bytes)
{
    give_back(convertor);
    return real_opal_convertor_raw(convertor, iov, iov_count, bytes);
}

static const char *prepare(const struct library *library)
{
    if (!opal_layout_probe(&engine.layout, library))
        return "its convertor has a layout that we do not know, as in a debug build or before "
               "4.0.1";
    engine.kernels = kernels_for_cpu();
    return NULL;
}

const struct fix unpack_partial = {
    .id = "unpack-partial",
    .summary = "a receive into a datatype with gaps is corrupted when a fragment ends inside an "
               "element",
    .details = "After a split element, the convertor writes the rest of the message to wrong "
               "addresses; 4.0.1 does so when a fragment is smaller than an element. Unpacking and "
               "positioning are done by our own code instead, which is faster too. Device memory, "
               "and data that needs converting, stay with the library and keep the fault.",
    .calls = "MPI_Recv MPI_Mrecv MPI_Sendrecv MPI_Bcast MPI_Gather* MPI_Scatter* MPI_Allgather* "
             "MPI_Alltoall* MPI_Neighbor_* MPI_Put MPI_Get",
    .upstream = "https://github.com/open-mpi/ompi/issues/8466",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = {{LIBRARY_OPAL, .since = VERSION(4, 0, 1), .fixed_in = VERSION(4, 0, 6)},
                {LIBRARY_OPAL, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 1)}},
    .prepare = prepare,
    .hooks = HOOKS(REPLACE(opal_convertor_unpack, unpack),
                   REPLACE(opal_convertor_set_position_nocheck, seek),
                   REPLACE(opal_convertor_raw, list_blocks)),
};
