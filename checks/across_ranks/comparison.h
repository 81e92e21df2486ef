/* MPIMEND_CHECK=collective: the ranks compare a blocking collective before it runs.
 *
 * They do so with collectives on the call's own communicator. Those cannot match a send or a
 * receive, and keep their order among the program's collectives, as every rank adds the same. */
#pragma once

#include "checks/arguments/blocks.h"

enum { OWN_BLOCK = -1 };

/* What this rank sends, or expects. */
struct flow {
    struct blocks blocks; /* only the counts and types are read; no peers if nothing flows */
    const int *ranks;     /* of those peers, or NULL for the communicator's ranks in order */
    int block;            /* the block that stands for all, or OWN_BLOCK for each peer's own */
};

/* One rank's view of a collective. */
struct view {
    const struct symbol *symbol;
    bool rooted;
    int root;
    const char *op; /* NULL where there is none, or it is not significant */
    struct flow out, in;
};

/* Collective. Reports how the other ranks' views differ from this one. */
void compare_views(const struct subject *subject, const struct view *view);

/* Whether one rank was in MPI_Finalize while others were in a collective on MPI_COMM_WORLD. */
bool ranks_have_parted(void);
