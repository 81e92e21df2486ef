/* MPI_Dims_create for up to 1,000 processes in two and three free dimensions, beside a fixed one.
 * Right: the sizes fall, and no other choice has its largest and smallest closer together.
 *
 * fix: dims-create-balance
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * idle on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-5.0.11
 */
#include <mpi.h>
#include <stdio.h>

static int least_spread(int nodes, int free_dims)
{
    int least = nodes;
    for (int small = 1; small <= nodes; small++)
        for (int large = small; small * large <= nodes; large++) {
            const int middle = nodes / (small * large);
            const int fits = free_dims == 2 ? middle == 1 : small <= middle && middle <= large;
            if (fits && small * middle * large == nodes && large - small < least)
                least = large - small;
        }
    return least;
}

int main(int argc, char **argv)
{
    int wrong = 0;
    MPI_Init(&argc, &argv);
    for (int nodes = 1; nodes <= 1000; nodes++) {
        int two[] = {0, 0}, three[] = {0, 5, 0, 0};
        MPI_Dims_create(nodes, 2, two);
        wrong += two[0] * two[1] != nodes || two[0] - two[1] != least_spread(nodes, 2);
        MPI_Dims_create(5 * nodes, 4, three);
        wrong += three[1] != 5 || three[0] * three[2] * three[3] != nodes || three[0] < three[2] ||
                 three[2] < three[3] || three[0] - three[3] != least_spread(nodes, 3);
    }
    if (wrong)
        printf("FAIL %d of 2000 grids are not the most balanced\n", wrong);
    else
        puts("PASS");
    MPI_Finalize();
    return wrong != 0;
}
