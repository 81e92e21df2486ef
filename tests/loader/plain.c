#include "in_place.h"

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const int wrong = reduce_to_last(MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return verdict(wrong);
}
