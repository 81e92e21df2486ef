/* Long arrays of structs that the library packs on their way: in a gather, a scatter, an all-to-all
 * in place, and the result of an accumulate. Right: they arrive.
 *
 * fix: shm-split-element
 * ranks: 4
 * environment: MPIR_CVAR_CH4_CMA_ENABLE=0
 * fails by: wrong-result error
 * fails on: mpich-5.0.2
 * also fails on: mpich-4.1.1 mpich-4.3.2
 */
#include "long_records.h"

#include <string.h>

enum { RANKS = 4 };

static struct record all[RANKS][RECORDS];

static void check_all(void)
{
    for (int rank = 0; rank < RANKS; rank++) {
        memcpy(records, all[rank], sizeof records);
        check_records(rank);
    }
}

static void exchange_in_place(int way, MPI_Datatype type)
{
    int counts[RANKS], items[RANKS], bytes[RANKS];
    MPI_Datatype types[RANKS];
    fill_records();
    for (int rank = 0; rank < RANKS; rank++) {
        memcpy(all[rank], records, sizeof records);
        counts[rank] = RECORDS, items[rank] = rank * RECORDS;
        bytes[rank] = rank * (int)sizeof records, types[rank] = type;
    }
    if (way < FORMS)
        IN_FORM(way, Alltoall, Ialltoall, MPI_IN_PLACE, 0, type, all, RECORDS, type,
                MPI_COMM_WORLD);
    else if (way < 2 * FORMS)
        IN_FORM(way - FORMS, Alltoallv, Ialltoallv, MPI_IN_PLACE, counts, items, type, all, counts,
                items, type, MPI_COMM_WORLD);
    else
        IN_FORM(way - 2 * FORMS, Alltoallw, Ialltoallw, MPI_IN_PLACE, counts, bytes, types, all,
                counts, bytes, types, MPI_COMM_WORLD);
    check_all();
}

static void fetch_pairs(void)
{
    static struct {
        double value;
        int index;
    } held[RECORDS], got[RECORDS];
    MPI_Win window;
    for (int i = 0; i < RECORDS; i++)
        held[i].value = held[i].index = i;
    MPI_Win_create(held, sizeof held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Get_accumulate(NULL, 0, MPI_DOUBLE_INT, got, RECORDS, MPI_DOUBLE_INT, world_rank ^ 1, 0,
                       RECORDS, MPI_DOUBLE_INT, MPI_NO_OP, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    for (int i = 0; i < RECORDS; i++)
        compare((long)got[i].value + got[i].index, 2L * i, "fetched pair %d", i);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype type = record_type();
    for (int form = 0; form < FORMS; form++) {
        fill_records();
        memset(all, 0, sizeof all);
        IN_FORM(form, Gather, Igather, records, RECORDS, type, all, RECORDS, type, 0,
                MPI_COMM_WORLD);
        if (world_rank == 0)
            check_all();
        memset(records, 0, sizeof records);
        IN_FORM(form, Scatter, Iscatter, all, RECORDS, type, records, RECORDS, type, 0,
                MPI_COMM_WORLD);
        check_records(world_rank);
    }
    for (int way = 0; way < 3 * FORMS; way++)
        exchange_in_place(way, type);
    fetch_pairs();
    MPI_Type_free(&type);
    return finish();
}
