/* MPI_Reduce_scatter of 800 kB in place, in each form, where rank 1's block is three times rank
 * 0's. Right: each rank's sums begin its buffer.
 *
 * fix: reduce-scatter-overlap
 * ranks: 2
 * bare rank: 0
 * fails by: error
 * fails on: debian-mpich
 * healthy on: mpich-5.0.2
 * also healthy on: mpich-3.4.3 mpich-4.1.1
 * also refused on: debian-openmpi
 */
#include "collective.h"

enum { SHORT = 50000, ALL = 4 * SHORT };

int main(int argc, char **argv)
{
    static int numbers[ALL];
    const int counts[] = {SHORT, ALL - SHORT};
    begin(&argc, &argv);
    for (int form = 0; form < FORMS; form++) {
        for (int i = 0; i < ALL; i++)
            numbers[i] = i + world_rank;
        IN_FORM(form, Reduce_scatter, Ireduce_scatter, MPI_IN_PLACE, numbers, counts, MPI_INT,
                MPI_SUM, MPI_COMM_WORLD);
        for (int i = 0; i < counts[world_rank]; i++)
            compare(numbers[i], 2 * (i + world_rank * SHORT) + 1, "%s sum %d", form_names[form], i);
    }
    return finish();
}
