/* Ints are gathered, with gaps on one side only, at each root and on all ranks. The fault needs two
 * ranks on each of two nodes, which tests/loader/hosts.bats gives it.
 * Right: every rank's ints arrive, and the gaps stay as they were.
 *
 * fix: han-mixed-types
 * ranks: 4
 * idle on: openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "collective.h"

enum { INTS = 3, MOST_RANKS = 8, GAP = -1 };

/* A root of -1 stands for all ranks. */
static void check(int root, int send_step, int receive_step)
{
    int sent[2 * INTS], got[2 * INTS * MOST_RANKS];
    for (int i = 0; i < 2 * INTS; i++)
        sent[i] = i % send_step ? GAP - 1 : world_rank * INTS + i / send_step;
    for (int i = 0; i < 2 * INTS * MOST_RANKS; i++)
        got[i] = GAP;
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_INT), 2 * sizeof(int));
    MPI_Datatype from = send_step > 1 ? spaced : MPI_INT, to = receive_step > 1 ? spaced : MPI_INT;
    if (root < 0)
        MPI_Allgather(sent, INTS, from, got, INTS, to, MPI_COMM_WORLD);
    else
        MPI_Gather(sent, INTS, from, got, INTS, to, root, MPI_COMM_WORLD);
    for (int i = 0; (root < 0 || root == world_rank) && i < receive_step * INTS * world_size; i++)
        compare(got[i], i % receive_step ? GAP : i / receive_step,
                "root %d, steps %d and %d, int %d", root, send_step, receive_step, i);
    MPI_Type_free(&spaced);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int root = -1; root < world_size; root++) {
        check(root, 1, 2);
        check(root, 2, 1);
    }
    return finish();
}
