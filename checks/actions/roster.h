/* A name for each communicator, window and file that is the same on all of its ranks, though no
 * message is sent for it: its members, and how many of its kind those have made before. */
#pragma once

#include "checks/actions/members.h"
#include "shim/mpi/object_table.h"

/* One for each set of members. None is ever freed. */
struct circle {
    struct members local, remote; /* no remote ones, but in an intercommunicator */
};

struct roster {
    const struct circle *circle; /* NULL if the object is not known */
    enum object_kind kind;
    unsigned ordinal; /* from 1 on; 0 for MPI_COMM_WORLD and MPI_COMM_SELF */
};

/* None of these calls MPI, and all are for any thread. */
struct roster roster_of(enum object_kind kind, const void *handle);
uint64_t roster_id(const struct roster *roster);

/* "MPI_COMM_WORLD", "window 2 of ranks 0-3" */
struct roster_name {
    char text[128];
};
struct roster_name roster_name(const struct roster *roster);

/* The processes that a source, a destination or a target names. The circle must be known. */
static inline const struct members *roster_peers(const struct roster *roster)
{
    return roster->circle->remote.count ? &roster->circle->remote : &roster->circle->local;
}

/* The size of the job, or 0 before MPI has started. */
int roster_job_size(void);
