#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

extern const struct fix cas64_one_node;

enum { OPAL_NOT_SUPPORTED = -8 };

typedef int swap_fn(void *btl, void *endpoint, void *result, uint64_t address, void *local_key,
                    void *remote_key, uint64_t compare, uint64_t value, int flags, int order,
                    any_fn done, void *context, void *data);

static swap_fn *original;

/* The window of the MPI_Compare_and_swap that this thread is in. */
static PER_THREAD mpi_win swapping_in;

static bool is_mapped_here(mpi_win window)
{
    const int *flavor;
    int found = 0;
    mpi_Win_get_attr(window, MPI_WIN_CREATE_FLAVOR, &flavor, &found);
    return found && *flavor == MPI_WIN_FLAVOR_ALLOCATE;
}

/* If the transport refuses, osc/rdma swaps in its own mapping, under the target's lock. That lock
 * lies in shared memory, and does not come here. A rank has no endpoint for itself. */
static int swap(void *btl, void *endpoint, void *result, uint64_t address, void *local_key,
                void *remote_key, uint64_t compare, uint64_t value, int flags, int order,
                any_fn done, void *context, void *data)
{
    if (swapping_in && (!endpoint || is_mapped_here(swapping_in)) && fix_engage(&cas64_one_node))
        return OPAL_NOT_SUPPORTED;
    return original(btl, endpoint, result, address, local_key, remote_key, compare, value, flags,
                    order, done, context, data);
}

static int watch(struct swap_call *call, const struct step *next)
{
    swapping_in = call->window;
    const int error = pass_on(call, next);
    swapping_in = NULL;
    return error;
}

/* The entry is known by its value, so the table's layout does not matter. Without that
 * transport there is no fault. */
static const char *enter_table(void)
{
    swap_fn **const table = (swap_fn **)library_component_symbol("mca_btl_vader");
    swap_fn *const emulated = (swap_fn *)library_component_symbol("mca_btl_vader_emu_acswap");
    const size_t entries = table && emulated ? variable_size(table) / sizeof *table : 0;
    for (size_t i = 0; i < entries; i++)
        if (table[i] == emulated) {
            original = emulated;
            table[i] = swap;
            fix_arm(&cas64_one_node);
        }
    return NULL;
}

const struct fix cas64_one_node = {
    .id = "cas64-one-node",
    .summary = "A 64-bit MPI_Compare_and_swap crashes if all ranks of the window are on one node",
    .cause = "Open MPI's osc/rdma component sends the target an address that is valid only in the "
             "origin's own mapping of the window. For the origin itself it has no connection.",
    .repair = "The origin swaps in its own mapping, under the target's lock, as later releases do.",
    .calls = "MPI_Compare_and_swap",
    .upstream = "https://github.com/open-mpi/ompi/issues/7967",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 5)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 5)}),
    .needs = NEEDS(NEED_OPEN_MPI),
    .after_start = enter_table,
    .late_hooks = HOOKS(ON(Compare_and_swap, watch)),
};
