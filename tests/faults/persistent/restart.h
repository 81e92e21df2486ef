/* Persistent gathers and scatters, started several times with new data each time. They are made for
 * small and large blocks, with a strided type on the side that holds every block. */
#pragma once

#include "collective.h"

enum collective { GATHER, SCATTER, ALLGATHER };
enum { SMALL = 3, LARGE = 300, MOST_RANKS = 8, STRIDE = 2 };

struct restart {
    enum collective collective;
    MPI_Comm comm;
    int root; /* as this rank gives it */
    int count, in_place;
};

static int starts = 3;
static int steady_rank = -1; /* its own block never changes */

#ifdef INIT_OF
static int one_block[LARGE], all_blocks[MOST_RANKS * LARGE][STRIDE];

static inline int value_of(int rank, int element, int round)
{
    return 1000000 * (rank == steady_rank ? 1 : round) + 1000 * rank + element;
}

static inline MPI_Request make_request(const struct restart *test, MPI_Datatype strided)
{
    void *const one = test->in_place ? MPI_IN_PLACE : one_block;
    const int count = test->count;
    MPI_Request request;
    if (test->collective == GATHER)
        MAKE(Gather, &request, one, count, MPI_INT, all_blocks, count, strided, test->root,
             test->comm);
    else if (test->collective == SCATTER)
        MAKE(Scatter, &request, all_blocks, count, strided, one, count, MPI_INT, test->root,
             test->comm);
    else
        MAKE(Allgather, &request, one, count, MPI_INT, all_blocks, count, strided, test->comm);
    return request;
}

static inline void fill(const struct restart *test, int rank, int peers, int round)
{
    const int scatters = test->collective == SCATTER;
    for (int i = 0; i < test->count; i++) {
        one_block[i] = scatters ? -1 : value_of(rank, i, round);
        for (int peer = 0; peer < peers; peer++)
            all_blocks[peer * test->count + i][0] =
                scatters || (test->in_place && peer == rank) ? value_of(peer, i, round) : -1;
    }
}

static inline void check_restarts(struct restart test)
{
    int rank, peers, inter;
    MPI_Comm_rank(test.comm, &rank);
    MPI_Comm_test_inter(test.comm, &inter);
    (inter ? MPI_Comm_remote_size : MPI_Comm_size)(test.comm, &peers);
    const int has_all = test.collective == ALLGATHER || test.root == (inter ? MPI_ROOT : rank);
    test.in_place = test.in_place && has_all;
    const int gets_all = test.collective != SCATTER && has_all;
    const int gets_one = test.collective == SCATTER && test.root >= 0 && !test.in_place;

    MPI_Datatype strided;
    MPI_Type_create_resized(MPI_INT, 0, sizeof all_blocks[0], &strided);
    strided = committed(strided);
    fill(&test, rank, peers, 1);
    MPI_Request request = make_request(&test, strided);
    for (int round = 1; round <= starts; round++) {
        fill(&test, rank, peers, round);
        watch_for_hang();
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; gets_one && i < test.count; i++)
            compare(one_block[i], value_of(rank, i, round), "start %d, element %d", round, i);
        for (int i = 0; gets_all && i < peers * test.count; i++)
            compare(all_blocks[i][0], value_of(i / test.count, i % test.count, round),
                    "start %d, element %d of all", round, i);
    }
    MPI_Request_free(&request);
    MPI_Type_free(&strided);
}
#else
static inline void check_restarts(struct restart test)
{
    (void)test;
    puts("SETUP no persistent collectives");
    exit(2);
}
#endif

/* Both sizes, in place and not. */
static inline void check_root(enum collective collective, int root)
{
    for (int variant = 0; variant < 4; variant++)
        check_restarts((struct restart){collective, MPI_COMM_WORLD, root,
                                        variant % 2 ? LARGE : SMALL, variant / 2});
}
