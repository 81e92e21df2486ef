/* Gets and puts of three ints, with and without a request, into a side that has room for eight.
 * That side is plain ints, or pairs with a gap. Right: the three arrive, and the spare room stays
 * as it was.
 *
 * fix: rma-spare-room
 * ranks: 2
 * bare rank: 1
 * environment: OMPI_MCA_osc=rdma MPIR_CVAR_NOLOCAL=1
 * fails by: wrong-result crash
 * fails on: debian-openmpi
 * also fails on: openmpi-5.0.11 debian-mpich mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 */
#include "layouts.h"

enum { SENT = 3, ROOM = 8 };

static void transfer(struct ints *ints, MPI_Win window, int puts, int by_request)
{
    MPI_Request request = MPI_REQUEST_NULL;
    const int count = ROOM / ints->per_block * ints->count;
    void *const at = ints->memory;
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
    if (puts && by_request)
        MPI_Rput(at, SENT, MPI_INT, 1, 0, count, ints->type, window, &request);
    else if (puts)
        MPI_Put(at, SENT, MPI_INT, 1, 0, count, ints->type, window);
    else if (by_request)
        MPI_Rget(at, count, ints->type, 1, 0, SENT, MPI_INT, window, &request);
    else
        MPI_Get(at, count, ints->type, 1, 0, SENT, MPI_INT, window);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock(1, window);
}

static void check(enum layout layout, int puts, int by_request)
{
    struct ints ints = ints_make(layout, 2, ROOM / 2);
    const int sends = world_rank != puts;
    MPI_Win window;
    for (int i = 0; i < ints.room && sends; i++)
        ints.memory[i] = i;
    MPI_Win_create(ints.memory, ints.room * (MPI_Aint)sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &window);
    if (world_rank == 0)
        transfer(&ints, window, puts, by_request);
    MPI_Win_free(&window);
    for (int i = 0; i < SENT && !sends; i++)
        compare(ints_take(&ints, i), i, "%s, int %d", layout_names[layout], i);
    if (!sends)
        ints_expect_clean(&ints);
    ints_free(&ints);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    for (int layout = 0; layout < LAYOUTS; layout++)
        for (int way = 0; way < 4; way++)
            check(layout, way % 2, way / 2);
    return finish();
}
