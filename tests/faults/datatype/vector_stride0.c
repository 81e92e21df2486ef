/* A struct of a vector of four ints and then two more, which begin at the fifth int. The stride is
 * 0, or leaves a gap for the two. They are plain ints, or a loop of pairs. Right: a message to
 * oneself has the ints that the datatype names.
 *
 * fix: vector-stride0
 * ranks: 1
 * fails by: wrong-result
 * fails on: openmpi-4.0.1
 * also fails on: openmpi-3.1
 * also refused on: openmpi-4.0.2
 */
#include "collective.h"

static void check(int stride, MPI_Datatype member, int ints, const char *what)
{
    int source[64], got[8] = {0};
    for (int i = 0; i < 64; i++)
        source[i] = i;
    MPI_Datatype vector = vector_of(4, 1, stride, MPI_INT);
    MPI_Datatype both = struct_of(vector, member, 4 * sizeof(int));
    MPI_Sendrecv(source, 1, both, 0, 0, got, 4 + ints, MPI_INT, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    for (int i = 0; i < 4 + ints; i++)
        compare(got[i], i < 4 ? i * stride : i, "stride %d and %s, int %d", stride, what, i);
    MPI_Type_free(&both);
    MPI_Type_free(&vector);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype pair = struct_of(MPI_INT, MPI_INT, sizeof(int)), pairs;
    MPI_Type_contiguous(2, pair, &pairs);
    for (int stride = 0; stride <= 8; stride += 8) {
        check(stride, MPI_INT, 1, "an int");
        check(stride, pairs, 4, "a loop");
    }
    MPI_Type_free(&pairs);
    MPI_Type_free(&pair);
    return finish();
}
