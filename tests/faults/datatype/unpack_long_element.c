/* 4000 long double complex numbers go over TCP, into every other cell of an array. Right: each
 * arrives in its cell.
 *
 * fix: unpack-long-element
 * ranks: 2
 * bare rank: 0
 * environment: OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_max_send_size=8253
 * environment: OMPI_MCA_btl_tcp_eager_limit=4099 OMPI_MCA_btl_tcp_rndv_eager_limit=4099
 * fails by: crash wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-5.0.11
 */
#include "collective.h"

enum { NUMBERS = 4000 };

int main(int argc, char **argv)
{
    static long double parts[2 * NUMBERS][2];
    begin(&argc, &argv);
    MPI_Datatype spaced = vector_of(NUMBERS, 1, 2, MPI_C_LONG_DOUBLE_COMPLEX);
    for (int i = 0; i < NUMBERS && world_rank == 0; i++) {
        parts[i][0] = i;
        parts[i][1] = -i;
    }
    if (world_rank == 0)
        MPI_Send(parts, NUMBERS, MPI_C_LONG_DOUBLE_COMPLEX, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(parts, 1, spaced, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2 * NUMBERS && world_rank == 1; i++)
        compare((long long)(parts[i][0] - parts[i][1]), i % 2 ? 0 : i, "cell %d", i);
    MPI_Type_free(&spaced);
    return finish();
}
