/* Persistent gathers and scatters, each started once: on a communicator with a topology, from
 * MPI_BOTTOM, in place, and between two groups. Each is polled with MPI_Request_get_status first.
 *
 * drives: gather-init-stale scatter-init-restart persistent-restart persistent-intercomm
 * drives: start-skips-collective persistent-freed-handles
 * ranks: 4
 * runs on: debian-mpich debian-openmpi
 */
#include "collective.h"

enum { RANKS = 4 };

static MPI_Datatype int_at(const int *address)
{
    MPI_Datatype type;
    MPI_Type_create_hindexed_block(1, 1, &(MPI_Aint){(MPI_Aint)address}, MPI_INT, &type);
    return committed(type);
}

static void run_once(MPI_Request *request)
{
    MPI_Start(request);
    for (int done = 0; !done;)
        MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE);
    finish_request(request);
}

int main(int argc, char **argv)
{
    int mine, all[RANKS];
    MPI_Comm grid;
    MPI_Request request;
    begin(&argc, &argv);
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &grid);
    MPI_Datatype to_mine = int_at(&mine), to_all = int_at(all);
    for (int root = 0; root < RANKS; root++) {
        void *const own = root == world_rank && root % 2 ? MPI_IN_PLACE : MPI_BOTTOM;
        all[world_rank] = mine = 10 * root + world_rank;
        MAKE(Gather, &request, own, 1, to_mine, root % 2 ? MPI_BOTTOM : all, 1,
             root % 2 ? to_all : MPI_INT, root, grid);
        run_once(&request);
        for (int i = 0; root == world_rank && i < RANKS; i++)
            compare(all[i]++, 10 * root + i, "gathered at %d", root);
        MAKE(Scatter, &request, root % 2 ? MPI_BOTTOM : all, 1, root % 2 ? to_all : MPI_INT, own, 1,
             to_mine, root, grid);
        run_once(&request);
        compare(mine, 10 * root + world_rank + (own != MPI_IN_PLACE), "scattered from %d", root);
    }
    mine = world_rank;
    MAKE(Allgather, &request, MPI_BOTTOM, 1, to_mine, all, 1, MPI_INT, grid);
    run_once(&request);
    compare(all[3], 3, "gathered by all");
    MAKE(Allgather, &request, &mine, 1, MPI_INT, all, 1, MPI_INT, even_and_odd());
    run_once(&request);
    compare(all[1], 3 - world_rank % 2, "gathered between groups");
    MPI_Type_free(&to_mine);
    MPI_Type_free(&to_all);
    return finish();
}
