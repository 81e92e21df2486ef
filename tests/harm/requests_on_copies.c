/* Calls on communicators that come and go, which Open MPI gets right: many duplicates, each with
 * a non-blocking collective and an attribute, an exchange in place whose empty blocks do no harm, a
 * graph that is made from a graph, a reduction that does not commute with the tree selected, a get
 * into an origin with spare room a terabyte away, and long double complex numbers beside a plain
 * message.
 *
 * drives: nbc-freed-comm nbc-in-place-empty rma-spare-room
 * spares: dist-graph-of-grid nbc-chosen-order unpack-long-element
 * warns of: nbc-in-place-empty
 * ranks: 2
 * environment: OMPI_MCA_coll_libnbc_ireduce_algorithm=2
 * runs on: debian-openmpi
 */
#include "collective.h"

static int count_deletion(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)state;
    ++*(int *)value;
    return MPI_SUCCESS;
}

/* A communicator that is not let go would keep its Fortran handle from the next. */
static void duplicates(void)
{
    int key, deleted = 0, first_handle = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count_deletion, &key, NULL);
    for (int round = 0; round < 200; round++) {
        MPI_Comm comm;
        int value = world_rank ? -1 : round;
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        MPI_Comm_set_attr(comm, key, &deleted);
        first_handle = round ? first_handle : MPI_Comm_c2f(comm);
        compare(MPI_Comm_c2f(comm), first_handle, "the handle in round %d", round);
        IN_FORM(round % FORMS, Bcast, Ibcast, &value, 1, MPI_INT, 0, comm);
        MPI_Comm_free(&comm);
        compare(1000 * value + deleted, 1001 * round + 1, "the value and the deletions");
    }
    MPI_Comm_free_keyval(&key);
}

static void only_own_block(void)
{
    int counts[2] = {0}, starts[2] = {0}, own = 7;
    counts[world_rank] = 1;
    for (int form = NONBLOCKING; form < FORMS; form++)
        IN_FORM(form, Alltoallv, Ialltoallv, MPI_IN_PLACE, counts, starts, MPI_INT, &own, counts,
                starts, MPI_INT, MPI_COMM_WORLD);
    compare(own, 7, "the rank's own block");
}

static void graph_of_graph(void)
{
    const int other = 1 - world_rank, one = 1;
    MPI_Comm graphs[3] = {MPI_COMM_WORLD};
    int got = -1;
    for (int i = 0; i < 2; i++)
        MPI_Dist_graph_create_adjacent(graphs[i], 1, &other, &one, 1, &other, &one, MPI_INFO_NULL,
                                       0, &graphs[i + 1]);
    MPI_Neighbor_allgather(&world_rank, 1, MPI_INT, &got, 1, MPI_INT, graphs[2]);
    compare(got, other, "the neighbour's int");
    MPI_Comm_free(&graphs[2]);
    MPI_Comm_free(&graphs[1]);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void append(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)count, (void)type;
    *(int *)inout += 10 * *(const int *)in;
}

static void ordered_reduction(void)
{
    int digit = world_rank + 1, digits = 12 * (world_rank == 0);
    MPI_Op op;
    MPI_Op_create(append, 0, &op);
    IN_FORM(NONBLOCKING, Reduce, Ireduce, &digit, &digits, 1, MPI_INT, op, 1, MPI_COMM_WORLD);
    compare(digits, 12, "the digits");
    MPI_Op_free(&op);
}

static void get_with_far_room(void)
{
    int *cell, got = -1;
    MPI_Datatype far;
    MPI_Win window;
    MPI_Type_create_hvector(2, 1, (MPI_Aint)1 << 40, MPI_INT, &far);
    MPI_Type_commit(&far);
    MPI_Win_allocate_shared(sizeof got, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &window);
    *cell = world_rank;
    MPI_Win_fence(0, window);
    MPI_Get(&got, 1, far, 1 - world_rank, 0, 1, MPI_INT, window);
    MPI_Type_free(&far);
    MPI_Win_fence(0, window);
    compare(got, 1 - world_rank, "the int of the get");
    MPI_Win_free(&window);
}

static void long_elements(void)
{
    long double out[4] = {1, 2, 3, 4}, in[6] = {0};
    MPI_Datatype spaced = vector_of(2, 1, 2, MPI_C_LONG_DOUBLE_COMPLEX);
    MPI_Sendrecv(out, 2, MPI_C_LONG_DOUBLE_COMPLEX, 1 - world_rank, 0, in, 1, spaced,
                 1 - world_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    compare((long long)(100 * in[1] + 10 * in[2] + in[5]), 204, "the parts");
    MPI_Type_free(&spaced);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    long_elements();
    duplicates();
    only_own_block();
    graph_of_graph();
    ordered_reduction();
    get_with_far_room();
    return finish();
}
