/* device_calls PART...: calls that meet a fault, on the stand-in for device memory. They need their
 * fixes, or a healthy library. */
#include "device_stand_in.h"

#include "collective.h"

enum { RANKS = 3, COUNT = 520, MOST = 4 * COUNT };

static int *mine, *got;

static void fill(void)
{
    for (int i = 0; i < MOST; i++) {
        *(int *)on_host(&mine[i]) = 10000 * world_rank + i;
        *(int *)on_host(&got[i]) = -1;
    }
}

static void check(const char *what, const int *address, int wanted)
{
    compare(*(int *)on_host(address), wanted, "%s", what);
}

/* It may be given the library's own memory, or the device's. */
static void add_every_other(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 1; i < 2 * *count; i += 2)
        ((int *)inout)[i] += ((int *)in)[i];
}

static void reduce(void)
{
    MPI_Op op;
    MPI_Datatype second;
    MPI_Op_create(add_every_other, 1, &op);
    MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_INT, &second);
    second = resized(second, 2 * sizeof(int));
    for (int way = 0; way < 8; way++) {
        const int root = way % 2 * 2, in_place = way & 2 && root == world_rank, gaps = way & 4;
        fill();
        MPI_Reduce(in_place ? MPI_IN_PLACE : mine, in_place ? mine : got, COUNT,
                   gaps ? second : MPI_INT, gaps ? op : MPI_SUM, root, MPI_COMM_WORLD);
        if (root == world_rank)
            check("a sum", in_place ? &mine[5] : &got[5], 30015);
    }
    MPI_Type_free(&second);
}

static void collectives(void)
{
    MPI_Comm ring;
    MPI_Datatype pair = vector_of(2, 1, 1, MPI_INT);
    MPI_Cart_create(MPI_COMM_SELF, 2, (int[]){1, 1}, (int[]){1, 1}, 0, &ring);
    for (int form = 0; form < FORMS; form++) {
        fill();
        IN_FORM(form, Neighbor_alltoall, Ineighbor_alltoall, mine, 1, MPI_INT, got, 1, MPI_INT,
                ring);
        check("a halo", got, 10000 * world_rank + 1);
        IN_FORM(form, Gather, Igather, mine, 1, MPI_INT, got, 1, MPI_INT, 1, MPI_COMM_WORLD);
        IN_FORM(form, Scatter, Iscatter, got, 1, MPI_INT, &got[9], 1, MPI_INT, 1, MPI_COMM_WORLD);
        check("a block, there and back", &got[9], 10000 * world_rank);
        IN_FORM(form, Allgatherv, Iallgatherv, mine, 1, MPI_INT, got, (int[]){1}, (int[]){7},
                MPI_INT, MPI_COMM_SELF);
        check("a block on one rank", &got[7], 10000 * world_rank);
        IN_FORM(form, Alltoallw, Ialltoallw, MPI_IN_PLACE, NULL, NULL, NULL, mine,
                ((int[]){2, 1, 2}), ((int[]){0, 8, 16}), ((MPI_Datatype[]){MPI_INT, pair, MPI_INT}),
                MPI_COMM_WORLD);
        check("a block in place", &mine[2], 10000 + 2 * world_rank);
    }
    MPI_Type_free(&pair);
}

/* Rank 0 has every other int, and the others have plain ones. */
static void mixed_types(void)
{
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_INT), 2 * sizeof(int));
    MPI_Datatype own = world_rank ? MPI_INT : spaced, pair = vector_of(2, 1, 2, MPI_INT);
    const size_t step = world_rank ? 1 : 2;
    fill();
    MPI_Alltoall(mine, 1, own, got, 1, MPI_INT, MPI_COMM_WORLD);
    check("a block from rank 0", got, 2 * world_rank);
    MPI_Allgatherv(mine, 1, pair, got, (int[]){2, 2, 2}, (int[]){0, 2, 4}, MPI_INT, MPI_COMM_WORLD);
    check("the last rank's second int", &got[5], 20002);
    MPI_Bcast(mine, 2, own, 1, MPI_COMM_WORLD);
    check("a broadcast int", &mine[step], 10001);
    MPI_Datatype column = resized(vector_of(2, 1, 2, MPI_INT), sizeof(int));
    fill();
    MPI_Allgather(mine, 2, column, got, 4, MPI_INT, MPI_COMM_WORLD);
    check("the last rank's second column", &got[10], 20001);
    MPI_Type_free(&column);

    const int counts[] = {world_rank == 1, world_rank == 0, 0};
    fill();
    IN_FORM(NONBLOCKING, Alltoallv, Ialltoallv, MPI_IN_PLACE, NULL, NULL, own, mine, counts,
            (int[RANKS]){0}, own, MPI_COMM_WORLD);
    check("an int beside empty blocks", mine, world_rank == 2 ? 20000 : 10000 * !world_rank);
    MPI_Type_free(&pair);
    MPI_Type_free(&spaced);
}

static void scatter_padded(void)
{
    MPI_Comm two;
    MPI_Op op;
    MPI_Datatype second;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank / 2, 0, &two);
    MPI_Op_create(add_every_other, 0, &op);
    MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_INT, &second);
    second = resized(second, 2 * sizeof(int));
    for (int form = 0; form < FORMS && world_rank < 2; form++) {
        fill();
        IN_FORM(form, Reduce_scatter_block, Ireduce_scatter_block, mine, got, 1, second, op, two);
        check("a scattered sum", &got[1], 10002 + 4 * world_rank);
    }
    MPI_Type_free(&second);
    MPI_Op_free(&op);
    MPI_Comm_free(&two);
}

static void point_to_point(void)
{
    const int next = (world_rank + 1) % RANKS, last = (world_rank + 2) % RANKS;
    int position = 0, packed[2];
    MPI_Datatype gapped = vector_of(COUNT, 1, 2, MPI_INT), absolute;
    fill();
    MPI_Sendrecv(mine, 1, gapped, next, 0, got, 1, gapped, last, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    check("a message", &got[2], 10000 * last + 2);
#if MPI_VERSION >= 4
    MPI_Request request;
    MPI_Isendrecv_replace(mine, 1, gapped, next, 0, last, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    check("a replaced message", &mine[2], 10000 * last + 2);
#endif
    MPI_Datatype record = struct_of(MPI_INT, vector_of(1020, 1, 1, MPI_DOUBLE), 8);
    MPI_Sendrecv_replace(mine, 1, record, next, 0, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    check("a long replaced message", &mine[2041], 10000 * last + 2041);
    MPI_Type_free(&record);
    MPI_Type_create_hindexed_block(1, 1, &(MPI_Aint){(MPI_Aint)&got[2]}, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);
    MPI_Pack(MPI_BOTTOM, 1, absolute, packed, sizeof packed, &position, MPI_COMM_WORLD);
    compare(packed[0], 10000 * last + 2, "a packed int");
    MPI_Type_free(&absolute);
    MPI_Type_free(&gapped);
}

static void one_sided(void)
{
    int *memory;
    MPI_Win window;
    MPI_Request request;
    MPI_Datatype gapped = vector_of(4, 1, 2, MPI_INT);
    MPI_Win_allocate(4096, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    fill();
    MPI_Win_lock_all(0, window);
    MPI_Rput(mine, 1, gapped, (world_rank + 1) % RANKS, 0, 8, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_flush_all(window);
    MPI_Rget(got, 1, gapped, (world_rank + 1) % RANKS, 0, 4, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    check("an int, there and back", &got[6], 10000 * world_rank + 6);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    MPI_Type_free(&gapped);
}

static void read_past_end(void)
{
    MPI_Status status;
    MPI_File file = scratch_file(MPI_COMM_WORLD, "device.tmp");
    MPI_File_write_at_all(file, 0, (int[]){7, 8}, world_rank ? 0 : 2, MPI_INT, MPI_STATUS_IGNORE);
    settle(file);
    fill();
    MPI_File_read_at_all(file, 0, got, 4, MPI_INT, &status);
    check("the last int of the file", &got[1], 8);
    check("the int after it", &got[2], -1);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    device_open();
    mine = (int *)device_memory;
    got = mine + MOST;
    for (char **part = argv + 1; *part; part++)
        (**part == 'r'   ? reduce
         : **part == 'c' ? collectives
         : **part == 'm' ? mixed_types
         : **part == 's' ? scatter_padded
         : **part == 'p' ? point_to_point
         : **part == 'o' ? one_sided
                         : read_past_end)();
    return finish();
}
