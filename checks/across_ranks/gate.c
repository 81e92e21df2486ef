/* No rank leaves a comparison before all have passed its gate. So if two ranks wait at the same
 * time at the gates of two communicators, and each belongs to both, neither will ever go on. */
#include "checks/across_ranks/gate.h"

#include "checks/across_ranks/inquiry.h"
#include "checks/actions/action.h"
#include "shim/catalogue/check.h"
#include "shim/mpi/communicator.h"

#include <time.h>

const struct rule collective_skipped = {"collective-skipped",
                                        "a collective that another rank has gone past"};

enum { TESTS_BETWEEN_LOOKS = 256, LONGEST_PAUSE = 64 };

/* Marks a communicator on which a non-blocking barrier of ours could meet a library's fault. */
static const struct record_type ungated = {KIND_COMM, .size = sizeof(struct record)};

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Each asks the next, so one of those that wait asks one that has skipped. Across an
 * intercommunicator, a group shares the other's ranks out. */
static void ask_next(const struct comm_facts *comm, const struct roster *roster, uint64_t question)
{
    for (int peer = comm->inter ? comm->rank : (comm->rank + 1) % comm->size; peer < comm->peers;
         peer += comm->size)
        inquiry_ask(member_at(roster_peers(roster), peer), question);
}

static bool proves_a_skip(const struct whereabouts *other, const struct roster *roster)
{
    int level = MPI_THREAD_MULTIPLE;
    if (!other->holds_asker || !other->is_last_chance || other->comm_id == roster_id(roster))
        return false;
    mpi_Query_thread(&level); /* or else another thread of this rank may join the other */
    return level != MPI_THREAD_MULTIPLE || strcmp(other->call, "MPI_Finalize") == 0;
}

void gate_pass(const struct subject *subject, const struct symbol *symbol)
{
    static _Atomic(uint64_t) gates;
    mpi_request barrier;
    if (subject->facts->peers == 1 && !subject->facts->inter)
        return;
    if (record_find(&ungated, subject->comm) ||
        mpi_Ibarrier(subject->comm, &barrier) != MPI_SUCCESS)
        return;

    const struct roster roster = roster_of(KIND_COMM, subject->comm);
    const uint64_t question = ++gates;
    /* A rank in MPI_Finalize is the one that has skipped, and leaves the finding to the others. */
    bool may_ask = roster.circle && symbol->function != CALL_Finalize, is_told = !may_ask;
    double pause = 1, time_to_ask = seconds_now() + pause;
    for (int is_open = 0; !is_open;) {
        const struct whereabouts other = inquiry_serve(symbol, &roster, question);
        if (other.is_answer && !is_told && proves_a_skip(&other, &roster)) {
            misuse(subject, &collective_skipped, PHRASE("rank %d of MPI_COMM_WORLD", other.rank),
                   PHRASE("in %s on %s", other.call, other.comm.text),
                   "this collective on every rank of its communicator");
            is_told = true;
        }
        may_ask |= other.is_answer;
        if (may_ask && !is_told && seconds_now() > time_to_ask) {
            ask_next(subject->facts, &roster, question);
            may_ask = false;
            pause += pause < LONGEST_PAUSE ? pause : 0;
            time_to_ask = seconds_now() + pause;
        }
        for (int i = 0; i < TESTS_BETWEEN_LOOKS && !is_open; i++)
            if (mpi_Test(&barrier, &is_open, MPI_STATUS_IGNORE) != MPI_SUCCESS)
                return;
    }
}

/* Open MPI numbers the steps of MPI_Comm_idup among the communicator's non-blocking collectives,
 * and on an intercommunicator some ranks leave a number out. All ranks make these calls in the same
 * order, so all stop using the gate at the same collective. */
static int note_hazard(struct call *call, const struct step *next)
{
    struct action action;
    action_read(call, &action);
    mpi_comm comm = (mpi_comm)action.object;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && (call->symbol->family == FAMILY_comm_make || comm_is_inter(comm)))
        record_add(&ungated, comm, &(struct record){0});
    return error;
}

const struct check gate_check = {
    .api = API_MPI,
    .level = CHECK_COLLECTIVE,
    .hooks = HOOKS(ON_HEAD(comm_make, NONBLOCKING, note_hazard),
                   ON_HEAD(collective, NONBLOCKING | PERSISTENT, note_hazard),
                   ON_HEAD(reduce, NONBLOCKING | PERSISTENT, note_hazard)),
};
