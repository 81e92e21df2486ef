/* Open MPI 5.0's table of point-to-point functions, and what its part/persist component sends
 * through them. */
#pragma once

#include "shim/libraries/abi/mpi.h"

typedef int pml_receive(void *buffer, size_t count, mpi_type type, int source, int tag,
                        mpi_comm comm, mpi_request *request);
typedef int pml_send(const void *buffer, size_t count, mpi_type type, int destination, int tag,
                     int mode, mpi_comm comm, mpi_request *request);

/* The start of mca_pml. */
struct open_mpi_pml {
    any_fn unused[7];
    pml_receive *irecv_init, *irecv;
    any_fn recv;
    pml_send *isend_init, *isend;
};

/* ompi_part_persist_t, from its first parameter on. */
struct partitioned_component {
    int list_first, list_most, list_step;
    void *requests;
    int32_t next_tags[2];
    struct {
        mpi_comm comm;
        mpi_request request;
        int32_t is_ready;
    } data;
    mpi_comm setup_comm;
    mpi_request setup_request;
    int32_t setup_is_ready, has_comms;
    int32_t world_state; /* -1 before the first transfer, and 1 once the duplicates are begun */
    int32_t world_rank;
};

/* The start of ompi_mca_persist_setup_t, a sender's first message. */
struct partitioned_setup {
    int world_rank, first_tag, setup_tag;
    size_t partitions;
};

/* The part of a partitioned request that its two setup messages follow: its own, then its peer's.
 * The size of a message depends on the release. */
struct partitioned_state {
    int32_t peer, is_set_up, is_first_use, owes_setup_receive;
    size_t done_count;
    int32_t *flags; /* one for each of the sender's partitions; a receive has none until set up */
};

static inline struct partitioned_state *partitioned_state_before(const void *own_setup)
{
    return (struct partitioned_state *)own_setup - 1;
}
