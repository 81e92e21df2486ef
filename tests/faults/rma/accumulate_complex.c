/* Rank 0 adds a complex number of 8 bytes to one in rank 1's window: by each name of the type, by a
 * derived type, and by each call. Right: both parts are added.
 *
 * fix: accumulate-complex
 * ranks: 2
 * bare rank: 1
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result
 * fails on: debian-openmpi
 * healthy on: openmpi-5.0.11
 * also fails on: openmpi-4.0.1 openmpi-4.1.6
 */
#include "collective.h"

enum { ACCUMULATE, GET_ACCUMULATE, FETCH_AND_OP };

static void add(int call, MPI_Datatype type, MPI_Win window)
{
    static const _Alignas(8) float added[] = {10, 20};
    _Alignas(8) float old[2];
    if (call == ACCUMULATE)
        MPI_Accumulate(added, 1, type, 1, 0, 1, type, MPI_SUM, window);
    else if (call == GET_ACCUMULATE)
        MPI_Get_accumulate(added, 1, type, old, 1, type, 1, 0, 1, type, MPI_SUM, window);
    else
        MPI_Fetch_and_op(added, old, type, 1, 0, MPI_SUM, window);
    MPI_Win_flush(1, window);
}

int main(int argc, char **argv)
{
    static _Alignas(4096) float held[2];
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Datatype derived = vector_of(1, 1, 1, MPI_C_FLOAT_COMPLEX);
    const MPI_Datatype types[] = {MPI_C_FLOAT_COMPLEX, MPI_CXX_FLOAT_COMPLEX, MPI_COMPLEX, derived};
    MPI_Win_create(held, sizeof held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock_all(0, window);
    for (int type = 0; type < 4; type++)
        for (int call = 0; call <= (types[type] == derived ? GET_ACCUMULATE : FETCH_AND_OP);
             call++) {
            held[0] = 1;
            held[1] = 2;
            MPI_Win_sync(window);
            MPI_Barrier(MPI_COMM_WORLD);
            if (world_rank == 0)
                add(call, types[type], window);
            MPI_Barrier(MPI_COMM_WORLD);
            MPI_Win_sync(window);
            if (world_rank == 1)
                compare(held[0] == 11 && held[1] == 22, 1, "type %d by call %d", type, call);
        }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    MPI_Type_free(&derived);
    return finish();
}
