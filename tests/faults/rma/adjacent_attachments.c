/* Attach the halves of an array to a dynamic window one by one, and read the whole in one call.
 * Right: the read brings the array.
 *
 * fix: adjacent-attachments
 * ranks: 2
 * fails by: wrong-result
 * fails on: debian-openmpi
 * idle on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-4.1.6 openmpi-5.0.11
 */
#include "expect.h"

enum { LENGTH = 1 << 16 };
static int array[LENGTH], copy[LENGTH];

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    MPI_Win window;
    MPI_Aint address;
    array[0] = array[LENGTH - 1] = 7;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_attach(window, array, sizeof array / 2);
    MPI_Win_attach(window, array + LENGTH / 2, sizeof array / 2);
    MPI_Get_address(array, &address);
    MPI_Bcast(&address, 1, MPI_AINT, 1, MPI_COMM_WORLD);

    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
        expect("the error of MPI_Get",
               MPI_Get(copy, LENGTH, MPI_INT, 1, address, LENGTH, MPI_INT, window), MPI_SUCCESS);
        MPI_Win_unlock(1, window);
        expect("the sum of both ends", copy[0] + copy[LENGTH - 1], 14);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_detach(window, array);
    MPI_Win_detach(window, array + LENGTH / 2);
    MPI_Win_free(&window);
    return finish();
}
