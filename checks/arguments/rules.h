/* The rules for MPI's calls, and the findings that several families share. */
#pragma once

#include "checks/findings/finding.h"
#include "shim/mpi/comm_facts.h"

extern const struct rule in_place_off_root, in_place_wrong_buffer, in_place_intercomm,
    buffers_overlap, buffer_null, argument_null, count_negative, array_null, root_out_of_range,
    peer_out_of_range, tag_out_of_range, comm_null, datatype_null, datatype_uncommitted, op_invalid,
    op_wrong_type, mismatched_call, mismatched_root, mismatched_op, mismatched_signature;

/* The call that is being judged. */
struct subject {
    const char *call;
    mpi_comm comm;
    const struct comm_facts *facts; /* NULL if the call has no communicator */
};

void misuse(const struct subject *subject, const struct rule *rule, const char *argument,
            const char *value, const char *expected);

/* The number, and its name if it is MPI_PROC_NULL or the like. */
struct phrase rank_phrase(int rank);

/* `expected` ends the words "the address of". */
static inline void judge_pointer(const struct symbol *symbol, const char *argument,
                                 const void *pointer, const char *expected)
{
    if (UNLIKELY(!pointer))
        FINDING(&argument_null, .call = symbol->name, .argument = argument, .value = "NULL",
                .expected = PHRASE("the address of %s", expected));
}

void report_no_comm(const char *call, mpi_comm comm);
void report_root(const struct subject *subject, int root);

/* Begins to judge a call. False, after a finding, if it has no communicator. */
static inline bool subject_of(struct subject *subject, const struct symbol *symbol, mpi_comm comm,
                              struct comm_facts *spare)
{
    *subject = (struct subject){symbol->name, comm, comm_facts(comm, spare)};
    if (!subject->facts)
        report_no_comm(symbol->name, comm);
    return subject->facts != NULL;
}

/* Whether this rank has a part in a call with this root. If not, no other argument is significant.
 */
static inline bool judge_root(const struct subject *subject, int root)
{
    const struct comm_facts *comm = subject->facts;
    if ((root >= 0 && root < comm->peers) || (comm->inter && root == MPI_ROOT))
        return true;
    if (!comm->inter || root != MPI_PROC_NULL)
        report_root(subject, root);
    return false;
}
