/* Records of which only two neighbouring members are wanted, and not the first: as the buffer's
 * datatype, and as the view's. Right: just those members move.
 *
 * fix: file-dense-struct
 * ranks: 1
 * fails by: wrong-result crash error hang
 * fails on: mpich-5.0.2
 * also fails on: mpich-4.1.1 mvapich-4.0 mvapich-4.1
 * also refused on: debian-mpich debian-openmpi
 */
#include "collective.h"

#include <malloc.h>
#include <stddef.h>

struct record {
    int before, number;
    float weight;
    int after;
};

struct members {
    int number;
    float weight;
};

enum { RECORDS = 3 };

static MPI_Datatype members_type(void)
{
    MPI_Datatype members;
    MPI_Type_create_struct(
        2, (int[]){1, 1},
        (MPI_Aint[]){offsetof(struct record, number), offsetof(struct record, weight)},
        (MPI_Datatype[]){MPI_INT, MPI_FLOAT}, &members);
    return resized(members, sizeof(struct record));
}

int main(int argc, char **argv)
{
    struct record records[RECORDS], spread[RECORDS] = {{0}};
    struct members packed[RECORDS], viewed[RECORDS] = {{0}};
    begin(&argc, &argv);
    MPI_Datatype in_memory = members_type(), in_file = members_type();
    MPI_Datatype pair = struct_of(MPI_INT, MPI_FLOAT, sizeof(int));
    MPI_File file = scratch_file(MPI_COMM_SELF, "dense_struct.tmp");
    for (int i = 0; i < RECORDS; i++) {
        packed[i] = (struct members){10 + i, 20.0F + (float)i};
        records[i] = (struct record){-1, packed[i].number, packed[i].weight, -1};
    }
    MPI_File_write_at(file, 0, records, sizeof records, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_write_at(file, sizeof records, packed, sizeof packed, MPI_BYTE, MPI_STATUS_IGNORE);

    mallopt(M_PERTURB, 1); /* new memory is not zero, as in a program that has run for a while */
    watch_for_hang();
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    int error =
        MPI_File_read_at(file, sizeof records, spread, RECORDS, in_memory, MPI_STATUS_IGNORE);
    error |= MPI_File_set_view(file, 0, pair, in_file, "native", MPI_INFO_NULL);
    error |= MPI_File_read(file, viewed, RECORDS, pair, MPI_STATUS_IGNORE);
    compare(error, MPI_SUCCESS, "the error codes");
    mallopt(M_PERTURB, 0);
    for (int i = 0; i < RECORDS; i++) {
        compare(spread[i].number + (int)spread[i].weight, 30 + 2 * i, "record %d in memory", i);
        compare(spread[i].before | spread[i].after, 0, "the gaps of record %d", i);
        compare(viewed[i].number + (int)viewed[i].weight, 30 + 2 * i, "record %d of the view", i);
    }
    MPI_File_close(&file);
    MPI_Type_free(&pair);
    MPI_Type_free(&in_memory);
    MPI_Type_free(&in_file);
    return finish();
}
