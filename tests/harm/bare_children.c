/* The job spawns two processes that lack the preload. Together they make each call that a job-wide
 * fix would change, on the intercommunicator and on the merged one.
 *
 * spares: intercomm-v-counts dist-graph-loop-hang idup-overlap persistent-intercomm
 * spares: reduce-lone-root shm-reduce-lower-bound dist-graph-edges-hang dist-graph-two-paths
 * warns of: dist-graph-edges-hang dist-graph-two-paths
 * warns of: dist-graph-loop-hang persistent-intercomm reduce-lone-root shm-reduce-lower-bound
 * ranks: 3
 * runs on: debian-openmpi mpich-4.1.1
 */
#include "collective.h"

enum { COUNT = 1024, CHILDREN = 2 };

static void add_second(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)count, (void)type;
    ((int *)inout)[1] += ((int *)in)[1];
}

static void between_groups(MPI_Comm inter, int is_child)
{
    static int ones[COUNT], sums[COUNT];
    const int root = is_child ? 0 : world_rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    int got[CHILDREN] = {0};
    for (int i = 0; i < COUNT; i++)
        ones[i] = 1;
    MPI_Gatherv(ones, 1, MPI_INT, got, ones, (int[]){0, 1}, MPI_INT, root, inter);
    MPI_Reduce(ones, sums, COUNT, MPI_INT, MPI_SUM, root, inter);
    IN_FORM(PERSISTENT, Gather, Igather, ones, 1, MPI_INT, got, 1, MPI_INT, root, inter);
    if (root == MPI_ROOT)
        expect("what the children gave", got[0] + got[1] + sums[COUNT - 1], 2L * CHILDREN);
}

static void merged(MPI_Comm all)
{
    int sum[2] = {0};
    MPI_Comm copy, graph;
    MPI_Request request;
    MPI_Datatype second;
    MPI_Op op;
    MPI_Comm_idup(all, &copy, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Dist_graph_create(all, 0, sum, sum, sum, sum, MPI_INFO_NULL, 0, &graph);
    MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_INT, &second);
    MPI_Type_commit(&second);
    MPI_Op_create(add_second, 1, &op);
    MPI_Allreduce((int[]){0, 1}, sum, 1, second, op, copy);
    expect("the sum over both jobs", sum[1], 3 + CHILDREN);
    MPI_Type_free(&second);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&graph);
    MPI_Comm_free(&all);
}

int main(int argc, char **argv)
{
    MPI_Comm inter, all;
    begin(&argc, &argv);
    MPI_Comm_get_parent(&inter);
    const int is_child = inter != MPI_COMM_NULL;
    if (!is_child)
        MPI_Comm_spawn("env", (char *[]){"-u", "LD_PRELOAD", argv[0], NULL}, CHILDREN,
                       MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter, MPI_ERRCODES_IGNORE);
    between_groups(inter, is_child);
    MPI_Intercomm_merge(inter, is_child, &all);
    merged(all);
    MPI_Comm_disconnect(&inter);
    return is_child ? MPI_Finalize() + failures : finish();
}
