/* Collectives with unusual but valid datatypes: items that lie a terabyte apart, an empty type, a
 * rank without data, and types that are freed while a call is under way. A receive for any message
 * is pending on the same communicator throughout.
 *
 * drives: alltoall-mixed-types allgatherv-mixed-types bcast-mixed-types nbc-bottom
 * drives: ialltoallw-on-grid ibcast-intercomm
 * ranks: 4
 * environment: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_alltoall_algorithm=3
 * runs on: openmpi-5.0.11
 */
#include "collective.h"

enum { RANKS = 4 };

static MPI_Datatype int_at(int *place)
{
    MPI_Aint address;
    MPI_Datatype type;
    MPI_Get_address(place, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &type);
    return committed(type);
}

/* One int on the stack and one in static memory. */
static void far_apart(void)
{
    static int low;
    int high = world_rank ? 0 : 8, all[2 * RANKS];
    MPI_Datatype first = int_at(&low), second = int_at(&high), both = struct_of(first, second, 0);
    low = world_rank ? 0 : 7;
    MPI_Bcast(MPI_BOTTOM, 1, both, 0, MPI_COMM_WORLD);
    compare(low * 10 + high, 78, "the broadcast");
    MPI_Allgatherv(MPI_BOTTOM, world_rank != 1, both, all, (int[]){2, 0, 2, 2}, (int[]){0, 2, 4, 6},
                   MPI_INT, MPI_COMM_WORLD);
    compare(all[6] * 10 + all[7], 78, "the last rank's block");
    MPI_Type_free(&both);
    MPI_Type_free(&second);
    MPI_Type_free(&first);
}

static void empty_and_gapped(void)
{
    int out[2 * RANKS], in[RANKS];
    MPI_Datatype empty = vector_of(0, 1, 1, MPI_INT);
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_INT), 2 * sizeof(int));
    for (int i = 0; i < 2 * RANKS; i++)
        out[i] = 10 * world_rank + i / 2;
    MPI_Alltoall(out, 1, spaced, in, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Alltoall(out, 5, empty, in, 0, MPI_INT, MPI_COMM_WORLD);
    MPI_Bcast(in, 5, empty, 0, MPI_COMM_WORLD);
    for (int i = 0; i < RANKS; i++)
        compare(in[i], 10 * i + world_rank, "block %d", i);
    MPI_Type_free(&spaced);
    MPI_Type_free(&empty);
}

static void freed_under_way(void)
{
    int out[RANKS], in[RANKS], ones[RANKS], zeros[RANKS] = {0};
    MPI_Datatype from[RANKS], to[RANKS];
    MPI_Request request;
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, 3, (int[]){RANKS, 1, 1}, (int[3]){0}, 0, &grid);
    for (int i = 0; i < RANKS; i++) {
        out[i] = 10 * world_rank + i;
        ones[i] = 1;
        from[i] = int_at(&out[i]);
        to[i] = int_at(&in[i]);
    }
    MPI_Ialltoallw(MPI_BOTTOM, ones, zeros, from, MPI_BOTTOM, ones, zeros, to, grid, &request);
    for (int i = 0; i < RANKS; i++) {
        MPI_Type_free(&(MPI_Datatype){from[i]});
        MPI_Type_free(&(MPI_Datatype){to[i]});
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < RANKS; i++)
        compare(in[i], 10 * i + world_rank, "block %d on the grid", i);
    MPI_Comm_free(&grid);
}

static void two_broadcasts_at_once(void)
{
    MPI_Comm inter = even_and_odd();
    MPI_Request requests[2];
    int values[2] = {world_rank, world_rank};
    for (int i = 0; i < 2; i++) {
        const int root = world_rank % 2 ? i : world_rank == 2 * i ? MPI_ROOT : MPI_PROC_NULL;
        MPI_Ibcast(&values[i], 1, MPI_INT, root, inter, &requests[i]);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    compare(values[0] + 10 * values[1], world_rank % 2 ? 20 : 11 * world_rank, "both values");
    MPI_Comm_free(&inter);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int last = -1;
    MPI_Request pending;
    two_broadcasts_at_once();
    MPI_Irecv(&last, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
    far_apart();
    empty_and_gapped();
    freed_under_way();
    MPI_Send(&world_rank, 1, MPI_INT, world_rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    compare(last, world_rank, "the pending receive");
    return finish();
}
