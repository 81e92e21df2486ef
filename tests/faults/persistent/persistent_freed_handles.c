/* Persistent collectives whose datatype and operation rank 0 frees before it starts them.
 * Right: they work, and the datatype is gone once its requests are.
 *
 * fix: persistent-freed-handles
 * ranks: 2
 * bare rank: 1
 * seconds: 8
 * fails by: crash
 * fails on: debian-openmpi
 * refused on: mpich-4.3.2
 * also fails on: openmpi-4.0.1 openmpi-4.1.6 openmpi-5.0.11
 */
#include "collective.h"

#ifdef INIT_OF
enum { BCAST, GATHERV, ALLTOALLW, ALLREDUCE, CALLS };

static int types_deleted;

static int note_deletion(MPI_Datatype type, int key, void *value, void *state)
{
    (void)type, (void)key, (void)value, (void)state;
    types_deleted++;
    return MPI_SUCCESS;
}

/* The type is elements 0 and 2 of three ints. */
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < 3 * *count; i++)
        if (i % 3 != 1)
            ((int *)inout)[i] += ((const int *)in)[i];
}

static void free_handles(MPI_Datatype *type, MPI_Op *op)
{
    MPI_Type_free(type);
    MPI_Op_free(op);
}

int main(int argc, char **argv)
{
    static const int ones[] = {1, 1}, blocks[] = {0, 1}, offsets[] = {0, 3 * sizeof(int)};
    int got[CALLS][6] = {{0}}, key;
    MPI_Request requests[CALLS];
    MPI_Op op;
    begin(&argc, &argv);
    const int mine[] = {1, 0, 10 + world_rank, 1, 0, 10 + world_rank};
    MPI_Datatype type = vector_of(2, 1, 2, MPI_INT), types[] = {type, type};
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, note_deletion, &key, NULL);
    MPI_Type_set_attr(type, key, NULL);
    MPI_Op_create(add, 1, &op);

    got[BCAST][2] = 10 + world_rank;
    MAKE(Bcast, &requests[BCAST], got[BCAST], 1, type, 1, MPI_COMM_WORLD);
    MAKE(Gatherv, &requests[GATHERV], mine, 1, type, got[GATHERV], ones, blocks, type, 0,
         MPI_COMM_WORLD);
    MAKE(Alltoallw, &requests[ALLTOALLW], mine, ones, offsets, types, got[ALLTOALLW], ones, offsets,
         types, MPI_COMM_WORLD);
    MAKE(Allreduce, &requests[ALLREDUCE], mine, got[ALLREDUCE], 1, type, op, MPI_COMM_WORLD);
    if (world_rank == 0)
        free_handles(&type, &op);

    for (int call = 0; call < CALLS; call++) {
        watch_for_hang();
        MPI_Start(&requests[call]);
        finish_request(&requests[call]);
    }
    if (world_rank == 0) {
        compare(got[BCAST][2], 11, "broadcast");
        compare(got[GATHERV][5], 11, "gather");
        compare(got[ALLTOALLW][5], 11, "all-to-all");
        compare(got[ALLREDUCE][2], 21, "allreduce");
    } else {
        free_handles(&type, &op);
    }
    compare(types_deleted, 1, "datatypes deleted");
    return finish();
}
#else
int main(void)
{
    puts("SETUP no persistent collectives");
    return 2;
}
#endif
