/* Each reduction from a group of three, whose rank 0 is alone on its node, to a group of one. This
 * part of the repair is job-wide. Right: the one rank gets the sum of the three.
 *
 * fix: reduce-lone-root
 * ranks: 4
 * environment: MPIR_CVAR_NUM_CLIQUES=2
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-4.1.2
 * also healthy on: mpich-4.3.2
 */
#include "lone_root.h"

static int mine[3 * COUNT], sum[3 * COUNT];

static void judge(const char *call)
{
    for (int i = 0; world_rank == 3 && i < COUNT; i++) {
        compare(sum[i], 3 * i + 6, "%s, element %d", call, i);
        sum[i] = 0;
    }
}

int main(int argc, char **argv)
{
    MPI_Comm inter;
    begin(&argc, &argv);
    MPI_Comm three = lone_first();
    const int alone = three == MPI_COMM_NULL, share = alone ? 3 * COUNT : COUNT;
    MPI_Intercomm_create(alone ? MPI_COMM_SELF : three, 0, MPI_COMM_WORLD, alone ? 1 : 3, 0,
                         &inter);
    for (int i = 0; i < 3 * COUNT; i++)
        mine[i] = i + world_rank + 1;

    MPI_Reduce(mine, sum, COUNT, MPI_INT, MPI_SUM, alone ? MPI_ROOT : 0, inter);
    judge("MPI_Reduce");
    MPI_Allreduce(mine, sum, COUNT, MPI_INT, MPI_SUM, inter);
    judge("MPI_Allreduce");
    MPI_Reduce_scatter(mine, sum, (int[]){share, share, share}, MPI_INT, MPI_SUM, inter);
    judge("MPI_Reduce_scatter");
    MPI_Reduce_scatter_block(mine, sum, share, MPI_INT, MPI_SUM, inter);
    judge("MPI_Reduce_scatter_block");

    /* The other way, where the ranks beside the root give no count. */
    const int root = alone ? 0 : world_rank == 1 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Reduce(mine, sum, root == MPI_PROC_NULL ? 0 : COUNT, MPI_INT, MPI_SUM, root, inter);
    if (root == MPI_ROOT)
        compare(sum[0], 4, "MPI_Reduce to the three");
    IN_FORM(NONBLOCKING, Barrier, Ibarrier, inter);

    MPI_Comm_free(&inter);
    if (!alone)
        MPI_Comm_free(&three);
    return finish();
}
