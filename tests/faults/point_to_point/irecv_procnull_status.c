/* MPI_Irecv from MPI_PROC_NULL, completed in four ways.
 * Right: the status has source MPI_PROC_NULL, tag MPI_ANY_TAG and count 0.
 *
 * fix: irecv-procnull-status
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * idle on: debian-openmpi
 * also fails on: mpich-4.0.3 mpich-4.1.2
 * also idle on: mpich-3.4.3 mpich-4.2.1 abi-mpich-5.0.2
 */
#include "irecv_procnull.h"

int main(int argc, char **argv)
{
    start(&argc, &argv);
    receive_from_nobody(MPI_COMM_WORLD, 4);
    return finish();
}
