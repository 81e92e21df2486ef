#include "checks/arguments/rules.h"

// clang-format off
const struct rule in_place_off_root = {"in-place-off-root", "MPI_IN_PLACE on a rank that is not the root"};
const struct rule in_place_wrong_buffer = {"in-place-wrong-buffer", "MPI_IN_PLACE as a buffer that never takes it"};
const struct rule in_place_intercomm = {"in-place-intercomm", "MPI_IN_PLACE on an intercommunicator"};
const struct rule buffers_overlap = {"buffers-overlap", "the send and receive buffers share memory"};
const struct rule buffer_null = {"buffer-null", "a null buffer that should hold data"};
const struct rule argument_null = {"argument-null", "a null pointer where the call must store or find something"};
const struct rule count_negative = {"count-negative", "a negative count"};
const struct rule array_null = {"array-null", "a null array of counts, displacements or datatypes"};
const struct rule root_out_of_range = {"root-out-of-range", "a root that the communicator lacks"};
const struct rule peer_out_of_range = {"peer-out-of-range", "a source or destination that the communicator lacks"};
const struct rule tag_out_of_range = {"tag-out-of-range", "a tag that is negative or above MPI_TAG_UB"};
const struct rule comm_null = {"comm-null", "a null communicator"};
const struct rule datatype_null = {"datatype-null", "a null datatype for data"};
const struct rule datatype_uncommitted = {"datatype-uncommitted", "a datatype that is not committed"};
const struct rule op_invalid = {"op-invalid", "a null operation, MPI_REPLACE or MPI_NO_OP in a reduction"};
const struct rule op_wrong_type = {"op-wrong-type", "a predefined operation on a type that it does not take"};
const struct rule mismatched_call = {"mismatched-call", "ranks are in different collectives"};
const struct rule mismatched_root = {"mismatched-root", "ranks name different roots"};
const struct rule mismatched_op = {"mismatched-op", "ranks name different operations"};
const struct rule mismatched_signature = {"mismatched-signature", "a rank sends other data than its peer receives"};
// clang-format on

/* MPI_MAX_OBJECT_NAME is at most 128 in the three ABIs. */
static struct phrase comm_phrase(mpi_comm comm, const struct comm_facts *facts)
{
    struct phrase name = {""};
    int length = 0;
    mpi_Comm_get_name(comm, name.text, &length);
    if (length > 0)
        return name;
    if (facts->inter)
        return phrase("an intercommunicator of %d and %d ranks", facts->size, facts->peers);
    return phrase("a communicator of %d rank%s", facts->size, facts->size == 1 ? "" : "s");
}

void misuse(const struct subject *subject, const struct rule *rule, const char *argument,
            const char *value, const char *expected)
{
    const struct comm_facts *facts = subject->facts;
    FINDING(rule, .call = subject->call, .argument = argument, .value = value, .expected = expected,
            .comm = facts ? comm_phrase(subject->comm, facts).text : NULL,
            .comm_rank = facts ? facts->rank : -1);
}

struct phrase rank_phrase(int rank)
{
    if (rank == MPI_PROC_NULL)
        return phrase("%d (MPI_PROC_NULL)", rank);
    if (rank == MPI_ANY_SOURCE)
        return phrase("%d (MPI_ANY_SOURCE)", rank);
    return phrase(rank == MPI_ROOT ? "%d (MPI_ROOT)" : "%d", rank);
}

void report_no_comm(const char *call, mpi_comm comm)
{
    const char *value = comm == MPI_COMM_NULL ? "MPI_COMM_NULL" : comm ? "invalid" : "NULL";
    FINDING(&comm_null, .call = call, .argument = "comm", .value = value,
            .expected = "a communicator");
}

void report_root(const struct subject *subject, int root)
{
    const struct comm_facts *comm = subject->facts;
    misuse(subject, &root_out_of_range, "root", rank_phrase(root).text,
           PHRASE("0 to %d%s", comm->peers - 1, comm->inter ? ", MPI_ROOT or MPI_PROC_NULL" : ""));
}
