/* Several MPI_Comm_idup calls in flight on an intercommunicator, while one rank polls, and then a
 * blocking duplicate or a merge. Right: all complete, and each new communicator is usable.
 *
 * fix: idup-overlap
 * ranks: 4
 * tries: 10
 * seconds: 8
 * fails by: hang crash error wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.0.5 openmpi-4.1.6 openmpi-5.0.11
 */
#include "collective.h"

enum { DEPTH = 3, ROUNDS = 24, POLLS = 20 };

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm inter = even_and_odd();
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Comm copies[DEPTH + 1];
        MPI_Request requests[DEPTH];
        watch_for_hang();
        for (int i = 0, done; i < DEPTH; i++) {
            MPI_Comm_idup(inter, &copies[i], &requests[i]);
            for (int poll = 0; world_rank == round % 4 && poll < POLLS; poll++)
                MPI_Test(&requests[i], &done, MPI_STATUS_IGNORE);
        }
        if (round % 3)
            MPI_Comm_dup(inter, &copies[DEPTH]);
        else
            MPI_Intercomm_merge(inter, world_rank % 2, &copies[DEPTH]);
        MPI_Waitall(DEPTH, requests, MPI_STATUSES_IGNORE);
        for (int i = 0, sum; i <= DEPTH; i++) {
            const int is_merged = i == DEPTH && round % 3 == 0;
            MPI_Allreduce(&world_rank, &sum, 1, MPI_INT, MPI_SUM, copies[i]);
            compare(sum, is_merged ? 6 : world_rank % 2 ? 2 : 4, "the sum on copy %d", i);
            MPI_Comm_free(&copies[i]);
        }
    }
    MPI_Comm_free(&inter);
    return finish();
}
