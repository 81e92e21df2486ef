/* Records are sent without their first member. The others have no gap between them.
 * MALLOC_PERTURB_ fills the memory that the library leaves unset.
 * Right: those members arrive, and the first one stays as it was.
 *
 * fix: cma-dense-struct
 * ranks: 2
 * environment: MALLOC_PERTURB_=90
 * fails by: error crash wrong-result
 * fails on: mpich-5.0.2
 */
#include "collective.h"

#include <stddef.h>

enum { RECORDS = 400, KEPT = -1 };

static struct record {
    long own;
    double place[3];
    int tags[2];
} records[RECORDS];

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype members;
    MPI_Type_create_struct(
        2, (int[]){3, 2},
        (MPI_Aint[]){offsetof(struct record, place), offsetof(struct record, tags)},
        (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &members);
    MPI_Datatype record = resized(members, sizeof(struct record));

    for (int i = 0; i < RECORDS; i++)
        records[i] =
            world_rank == 0 ? (struct record){0, {i, i, i}, {i, i}} : (struct record){.own = KEPT};
    if (world_rank == 0)
        MPI_Send(records, RECORDS, record, 1, 0, MPI_COMM_WORLD);
    else if (world_rank == 1)
        MPI_Recv(records, RECORDS, record, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; world_rank == 1 && i < RECORDS; i++) {
        compare(records[i].own, KEPT, "the first member of record %d", i);
        compare((long)records[i].place[2], i, "the place of record %d", i);
        compare(records[i].tags[1], i, "the tag of record %d", i);
    }
    MPI_Type_free(&record);
    return finish();
}
