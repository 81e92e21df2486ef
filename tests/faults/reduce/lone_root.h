/* With MPIR_CVAR_NUM_CLIQUES=2, MPICH takes the even ranks for one node and the odd for another. */
#pragma once

#include "collective.h"

enum { COUNT = 1000 };

/* Ranks 1, 0 and 2 of the job, of which the first is alone; MPI_COMM_NULL for any others. */
static inline MPI_Comm lone_first(void)
{
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank < 3 ? 0 : MPI_UNDEFINED, world_rank != 1, &comm);
    return comm;
}

struct located {
    double value;
    int index;
};

static inline void check_reduce(MPI_Comm comm, int root, enum form form, int in_place)
{
    static int mine[COUNT], sum[COUNT];
    static struct located pairs[COUNT], largest[COUNT];
    int rank;
    MPI_Comm_rank(comm, &rank);
    in_place = in_place && rank == root;
    for (int i = 0; i < COUNT; i++) {
        mine[i] = i + rank + 1;
        sum[i] = in_place ? mine[i] : -1000;
        pairs[i] = (struct located){i % 3 == rank, rank};
        largest[i] = in_place ? pairs[i] : (struct located){9, 9};
    }
    IN_FORM(form, Reduce, Ireduce, in_place ? MPI_IN_PLACE : mine, sum, COUNT, MPI_INT, MPI_SUM,
            root, comm);
    IN_FORM(form, Reduce, Ireduce, in_place ? MPI_IN_PLACE : pairs, largest, COUNT, MPI_DOUBLE_INT,
            MPI_MAXLOC, root, comm);
    for (int i = 0; rank == root && i < COUNT; i++) {
        compare(sum[i], 3 * i + 6, "%s sum at root %d, element %d", form_names[form], root, i);
        compare(largest[i].index, i % 3, "%s MPI_MAXLOC at root %d, element %d", form_names[form],
                root, i);
    }
}
