/* Rank 1 receives the inside of a cube of doubles, over two TCP links on which the fragments
 * overtake each other. Right: the inside holds the values in order, and the halo is untouched.
 *
 * fix: unpack-out-of-order
 * ranks: 2
 * bare rank: 0
 * environment: OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_links=2
 * environment: OMPI_MCA_opal_signal=
 * seconds: 8
 * tries: 10
 * fails by: crash hang error
 * fails on: openmpi-5.0.11
 * idle on: openmpi-4.0.1
 * also fails on: debian-openmpi openmpi-4.1.1 openmpi-4.1.6 openmpi-5.0.5
 */
#include "expect.h"

#include <stdlib.h>

enum { HALO = 3 };

static void pass_cube(int rank, int inside)
{
    const int edge = inside + 2 * HALO, cells = edge * edge * edge;
    double *cube = calloc(cells, sizeof *cube);

    if (rank == 0) {
        for (int i = 0; i < cells; i++)
            cube[i] = i + 1;
        MPI_Send(cube, inside * inside * inside, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Datatype type;
        MPI_Type_create_subarray(3, (int[]){edge, edge, edge}, (int[]){inside, inside, inside},
                                 (int[]){HALO, HALO, HALO}, MPI_ORDER_C, MPI_DOUBLE, &type);
        MPI_Recv(cube, 1, committed(type), 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        long wrong = 0, next = 0;
        for (int i = 0; i < cells; i++) {
            int is_inside = 1;
            for (int rest = i, d = 0; d < 3; d++, rest /= edge)
                is_inside &= rest % edge >= HALO && rest % edge < HALO + inside;
            wrong += cube[i] != (double)(is_inside ? ++next : 0);
        }
        expect("wrong cells", wrong, 0);
    }
    free(cube);
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);

    for (int inside = 54; inside <= 114; inside += 30)
        pass_cube(rank, inside);
    return finish();
}
