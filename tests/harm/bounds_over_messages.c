/* Accumulates through osc/pt2pt, with target types whose lower bound is not their first element:
 * two blocks with a gap, and a struct of two members that touch.
 *
 * drives: accumulate-target-offset
 * ranks: 2
 * environment: OMPI_MCA_osc=pt2pt
 * runs on: debian-openmpi
 */
#include "collective.h"

static MPI_Datatype bounded(MPI_Datatype type)
{
    MPI_Datatype wider;
    MPI_Type_create_resized(type, -8, 64, &wider);
    MPI_Type_free(&type);
    return committed(wider);
}

int main(int argc, char **argv)
{
    int held[8] = {0};
    const int added[] = {1, 2, 3}, wanted[8] = {0, 0, 2, 2, 5, 0, 3, 0};
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Datatype pair = vector_of(1, 2, 2, MPI_INT);
    MPI_Datatype types[] = {bounded(vector_of(3, 1, 2, MPI_INT)),
                            bounded(struct_of(MPI_INT, pair, sizeof(int)))};
    MPI_Win_create(held, sizeof held, sizeof *held, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    for (int i = 0; i < 2; i++)
        MPI_Accumulate(added, 3, MPI_INT, 1 - world_rank, 2, 1, types[i], MPI_SUM, window);
    MPI_Win_fence(0, window);
    for (int i = 0; i < 8; i++)
        compare(held[i], wanted[i], "element %d", i);
    MPI_Win_free(&window);
    MPI_Type_free(&types[0]);
    MPI_Type_free(&types[1]);
    MPI_Type_free(&pair);
    return finish();
}
