#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_op.h"
#include "shim/libraries/abi/osc_sm.h"
#include "shim/mpi/communicator.h"

#include <stdlib.h>

extern const struct fix win_create_one_rank;

enum { NO_COMPONENT = -8 };

static _Atomic(int (*)(void *)) free_sm_window;

/* osc/sm would free the program's memory. */
static int free_window(void *window)
{
    osc_module_of(window)->bases[0] = NULL;
    return free_sm_window(window);
}

static bool is_as_we_know_it(const struct osc_sm_module *module, const void *memory)
{
    return module->free == free_sm_window && module->flavor == MPI_WIN_FLAVOR_ALLOCATE &&
           !module->segment && module->sizes[0] == 1 && module->bases[0] == memory;
}

/* A dynamic window's displacements are addresses, so its base is 0. The library sets the window's
 * attributes afterwards, from the program's arguments. */
static int let_sm_serve(struct window_step_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    const int flavor = (int)call->flavor;
    const bool is_dynamic = flavor == MPI_WIN_FLAVOR_DYNAMIC;
    if (error != NO_COMPONENT || (flavor != MPI_WIN_FLAVOR_CREATE && !is_dynamic) ||
        comm_size(call->comm) != 1)
        return error;

    void *memory = NULL;
    struct window_step_call allocate = *call;
    allocate.base = &memory;
    allocate.size = 1;
    allocate.flavor = MPI_WIN_FLAVOR_ALLOCATE;
    free_sm_window =
        (int (*)(void *))search_list_find(search_list_global(), "ompi_osc_sm_free", "");
    if (!free_sm_window || pass_on(&allocate, next) != MPI_SUCCESS) {
        fix_give_up(&win_create_one_rank, "the osc/sm component is not available");
        return error;
    }
    struct osc_sm_module *const module = osc_module_of(call->window);
    if (!is_as_we_know_it(module, memory)) {
        fix_give_up(&win_create_one_rank, "osc/sm has a layout that mpimend does not know");
        module->free(call->window);
        return error;
    }
    fix_engage(&win_create_one_rank);
    free(memory);
    module->bases[0] = is_dynamic ? NULL : *(void **)call->base;
    module->sizes[0] = call->size;
    module->flavor = flavor;
    module->free = free_window;
    return MPI_SUCCESS;
}

const struct fix win_create_one_rank = {
    .id = "win-create-one-rank",
    .summary = "MPI_Win_create fails on a communicator of one process",
    .cause = "Without an RDMA network, only Open MPI's osc/pt2pt component takes such a window. "
             "Debian's settings exclude it, and it refuses MPI_THREAD_MULTIPLE.",
    .repair = "If no component takes the window, osc/sm makes one and is given the program's "
              "memory in place of its own.",
    .calls = "MPI_Win_create MPI_Win_create_dynamic",
    .upstream = "https://github.com/open-mpi/ompi/issues/10726",
    .harm = HARM_ERROR,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0), .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS({.library = LIBRARY_OPEN_MPI,
                    .since = VERSION(4, 0, 0),
                    .before = VERSION(4, 2, 0),
                    .otherwise = "this fix works only with Open MPI 4"},
                   NEED_RELEASE_BUILD, NEED_INNER_CALL("ompi_osc_base_select")),
    .after_start = op_layout_check,
    .hooks = HOOKS(ON_FORMS(ompi_osc_base_select, BLOCKING | INNER_CALLS, let_sm_serve)),
};
