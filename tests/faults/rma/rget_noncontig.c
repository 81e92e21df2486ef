/* MPI_Rget and MPI_Rput between every two of several layouts of ints, and for a struct of mixed
 * members. MPIR_CVAR_NOLOCAL makes MPICH treat the ranks as being on different nodes.
 * Right: once the request is complete, a get's data has arrived and a put's buffer may be reused.
 *
 * fix: rget-noncontig
 * ranks: 2
 * bare rank: 1
 * environment: MPIR_CVAR_NOLOCAL=1
 * seconds: 8
 * fails by: wrong-result hang
 * fails on: debian-mpich
 * refused on: mpich-5.0.2
 * also fails on: mpich-4.1.1 mpich-4.3.2 mvapich-4.1
 * also refused on: mpich-4.0.3
 */
#include "expect.h"

#include <string.h>

enum { MOVED = 20000, INTS = 2 * MOVED };

/* `count` items hold MOVED ints, in blocks of `block` with a gap as long after each. */
struct layout {
    int count;
    MPI_Datatype type;
    int block;
};

static _Alignas(4096) int exposed[INTS];
static int local[INTS];

static int place(struct layout layout, int i)
{
    return i / layout.block * 2 * layout.block + i % layout.block;
}

static void transfer(struct layout origin, struct layout target, MPI_Win window)
{
    static int round;
    MPI_Request request;
    round++;
    for (int i = 0; i < MOVED; i++)
        local[place(origin, i)] = round + i;
    MPI_Rput(local, origin.count, origin.type, 1, 0, target.count, target.type, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    memset(local, 0, sizeof local);
    MPI_Win_flush(1, window);
    MPI_Get(local, INTS, MPI_INT, 1, 0, INTS, MPI_INT, window);
    MPI_Win_flush(1, window);
    for (int i = 0; i < MOVED && expect("MPI_Rput", local[place(target, i)], round + i); i++)
        ;

    memset(local, 0, sizeof local);
    MPI_Rget(local, origin.count, origin.type, 1, 0, target.count, target.type, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < MOVED && expect("MPI_Rget", local[place(origin, i)], round + i); i++)
        ;
    MPI_Win_flush(1, window);
}

static void transfer_all(MPI_Win window)
{
    MPI_Datatype adjacent, with_empty;
    MPI_Type_indexed(2, (int[]){1, 3}, (int[]){0, 1}, MPI_INT, &adjacent);
    MPI_Type_indexed(3, (int[]){0, 4, 0}, (int[]){5, 0, 6}, MPI_INT, &with_empty);
    struct layout layouts[] = {
        {MOVED, MPI_INT, MOVED},
        {MOVED / 4, committed(adjacent), MOVED},
        {MOVED / 4, committed(with_empty), MOVED},
        {MOVED, resized(resized(vector_of(1, 1, 1, MPI_INT), 8), 4), MOVED},
        {1, vector_of(MOVED / 4, 4, 4, MPI_INT), MOVED},
        {1, vector_of(MOVED, 1, 2, MPI_INT), 1},
        {1, vector_of(2, MOVED / 2, MOVED, MPI_INT), MOVED / 2},
        {MOVED / 2, resized(struct_of(MPI_INT, MPI_INT, 4), 16), 2},
    };
    struct layout mixed[] = {
        {MOVED / 2, struct_of(MPI_INT, MPI_UNSIGNED, 4), MOVED},
        {MOVED / 2, resized(struct_of(MPI_INT, MPI_UNSIGNED, 4), 16), 2},
    };
    const int kinds = sizeof layouts / sizeof *layouts;
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
    for (int i = 0; i < kinds * kinds; i++)
        transfer(layouts[i / kinds], layouts[i % kinds], window);
    for (int i = 0; i < 2 * 2; i++)
        transfer(mixed[i / 2], mixed[i % 2], window);
    MPI_Win_unlock(1, window);
    for (int i = 1; i < kinds; i++)
        MPI_Type_free(&layouts[i].type);
    for (int i = 0; i < 2; i++)
        MPI_Type_free(&mixed[i].type);
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    MPI_Win window;
    MPI_Win_create(exposed, sizeof exposed, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    if (rank == 0)
        transfer_all(window);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_free(&window);
    return finish();
}
