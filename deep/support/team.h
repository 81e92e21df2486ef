/* The communicator of a case, and what the oracle knows of it. */
#pragma once

#include "deep/support/case.h"

#include <mpi.h>

struct team {
    MPI_Comm comm;
    int rank, size;
    int peers; /* the size of the remote group, or else `size` */
    bool is_inter;
    int side;   /* 0, or 1 in the second group of an intercommunicator */
    int leader; /* a rank of MPI_COMM_WORLD that no other team of the case has */
};

/* It lasts until team_free(), which a case may call early. */
const struct team *team_draw(bool may_be_inter);

/* Makes an intracommunicator that the caller has derived from the team the team. */
const struct team *team_replace(MPI_Comm comm);

bool team_is_world(void);
void team_free(void);

/* Numbers that tell the processes of both groups apart. */
int team_own_id(const struct team *team);
int team_peer_id(const struct team *team, int peer);

struct root {
    int argument;   /* as this rank passes it */
    bool is_here;   /* this rank is the root */
    bool is_served; /* this rank sends to the root, or receives from it */
};

struct root team_draw_root(const struct team *team);
