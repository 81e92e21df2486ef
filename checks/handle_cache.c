#include "checks/handle_cache.h"

#include "checks/comm_facts.h"
#include "checks/type_facts.h"
#include "shim/attribute.h"
#include "shim/check.h"
#include "shim/communicator.h"

static int comm_keyval, type_keyval;
static atomic_bool has_keyvals;

static int vacate(void *handle, int keyval, void *owner, void *state)
{
    (void)handle, (void)keyval, (void)state;
    *(slot_owner *)owner = NULL;
    return MPI_SUCCESS;
}

bool slot_reserve(slot_owner *owner)
{
    const void *none = NULL;
    return !*owner && atomic_compare_exchange_strong(owner, &none, owner);
}

void slot_give_to_comm(slot_owner *owner, mpi_comm comm)
{
    const bool watched = has_keyvals && mpi_Comm_set_attr(comm, comm_keyval, owner) == MPI_SUCCESS;
    *owner = watched ? comm : NULL;
}

void slot_give_to_type(slot_owner *owner, mpi_type type, bool predefined)
{
    const bool watched =
        predefined || (has_keyvals && mpi_Type_set_attr(type, type_keyval, owner) == MPI_SUCCESS);
    *owner = watched ? type : NULL;
}

/* Not in a session: a keyval dies with the last one, at a moment that we do not see. */
static void make_keyvals(void)
{
    if (has_keyvals)
        return;
    has_keyvals = world_exists() &&
                  mpi_Comm_create_keyval((any_fn)attribute_stays, (any_fn)vacate, &comm_keyval,
                                         NULL) == MPI_SUCCESS &&
                  mpi_Type_create_keyval((any_fn)attribute_stays, (any_fn)vacate, &type_keyval,
                                         NULL) == MPI_SUCCESS;
}

/* MPI_Finalize destroys objects without a callback, and a later session may use their handles.
 * A slot that stays reserved matches none. */
static void retire(slot_owner *owner)
{
    if (*owner)
        *owner = owner;
}

static int stop_keeping(struct start_call *call, const struct step *next)
{
    if (atomic_exchange(&has_keyvals, false)) {
        mpi_Comm_free_keyval(&comm_keyval);
        mpi_Type_free_keyval(&type_keyval);
    }
    for (size_t i = 0; i < SLOTS; i++) {
        retire(&comm_slots[i].owner);
        retire(&type_slots[i].owner);
    }
    return pass_on(call, next);
}

const struct check handle_cache_check = {
    .api = API_MPI,
    .after_start = make_keyvals,
    .hooks = HOOKS(ON(Finalize, stop_keeping)),
};
