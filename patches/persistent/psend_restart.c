#include "calls/mpi.h"
#include "patches/persistent/support/part_persist.h"
#include "shim/mpi/object_table.h"

extern const struct fix psend_restart;

struct send {
    struct record record;
    struct partitioned_state *state;
};

static struct open_mpi_pml *table;
static _Atomic(pml_send *) original;
static PER_THREAD struct send *being_made;

/* MPI_Psend_init sends one message, from within the new request. */
static int note_setup(const void *buffer, size_t count, mpi_type type, int destination, int tag,
                      int mode, mpi_comm comm, mpi_request *request)
{
    if (UNLIKELY(being_made) && !being_made->state)
        being_made->state = partitioned_state_before(buffer);
    return original(buffer, count, type, destination, tag, mode, comm, request);
}

/* Not at the start, so that other programs pay nothing. */
static void enter_table(void)
{
    pml_send *const now = __atomic_load_n(&table->isend, __ATOMIC_ACQUIRE);
    if (now == note_setup)
        return;
    original = now;
    __atomic_store_n(&table->isend, note_setup, __ATOMIC_RELEASE);
}

static int start_as_first(struct record *record)
{
    struct partitioned_state *const state = ((struct send *)record)->state;
    if (!state->is_first_use && fix_engage(&psend_restart))
        state->is_first_use = 1;
    return START_AS_USUAL;
}

static int follow(struct partitioned_call *call, const struct step *next)
{
    static const struct record_type sends = {KIND_REQUEST, sizeof(struct send), .persistent = true,
                                             .start = start_as_first};
    if (call->peer == MPI_PROC_NULL)
        return pass_on(call, next);
    struct send send = {0};
    enter_table();
    being_made = &send;
    const int error = pass_on(call, next);
    being_made = NULL;
    if (error == MPI_SUCCESS &&
        (!send.state || send.state->is_first_use != 1 ||
         !record_add(&sends, mpi_request_load(call->request, 0), &send.record)))
        fix_give_up(&psend_restart, "the send cannot be followed");
    return error;
}

static const char *find_table(void)
{
    table = library_variable(library_of(API_MPI), "mca_pml");
    return table ? NULL : "the library hides a table that this fix needs";
}

const struct fix psend_restart = {
    .id = "psend-restart",
    .summary = "A partitioned send that is started again completes too early, or hangs",
    .cause = "From its second start on, Open MPI marks every partition as on its way. If the "
             "library makes progress before MPI_Pready, it takes the last round's sends for this "
             "round's.",
    .repair = "Each start is made to look like the first, which marks them as not ready.",
    .calls = "MPI_Psend_init",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_PART_PERSIST, NEED_RELEASE_BUILD),
    .after_start = find_table,
    .hooks = HOOKS(ON(Psend_init, follow)),
};
