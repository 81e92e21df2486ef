/* For the reproducers of accumulates: each of the four calls adds to the next rank's four doubles.
 */
#pragma once

#include "collective.h"

enum { CELLS = 4, CALLS = 4 };

/* `from` names the doubles of the origin from `first` on, and `count` items of `to` name the cells.
 */
static inline void accumulate_in_each_way(MPI_Datatype from, int first, int count, MPI_Datatype to)
{
    double *cells, mine[2 * CELLS], old[CELLS];
    const int next = (world_rank + 1) % world_size;
    MPI_Win window;
    MPI_Request request;
    MPI_Win_allocate(sizeof old, sizeof *old, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
    for (int i = 0; i < 2 * CELLS; i++) {
        mine[i] = i;
        cells[i % CELLS] = 100;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, window);
    MPI_Accumulate(mine, 1, from, next, 0, count, to, MPI_SUM, window);
    MPI_Raccumulate(mine, 1, from, next, 0, count, to, MPI_SUM, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Get_accumulate(mine, 1, from, old, CELLS, MPI_DOUBLE, next, 0, count, to, MPI_SUM, window);
    MPI_Win_flush_all(window);
    MPI_Rget_accumulate(mine, 1, from, old, CELLS, MPI_DOUBLE, next, 0, count, to, MPI_SUM, window,
                        &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock_all(window);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < CELLS; i++) {
        compare((long long)old[i], 100 + (CALLS - 1) * (first + i), "the old value %d", i);
        compare((long long)cells[i], 100 + CALLS * (first + i), "cell %d", i);
    }
    MPI_Win_free(&window);
}
