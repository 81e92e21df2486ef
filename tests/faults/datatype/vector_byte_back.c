/* Vectors of bytes with a stride of -1, by both constructors, in odd and even numbers.
 * Right: the bytes are sent and received in reverse, the bounds are those of the data, and the
 * datatype still names its constructor.
 *
 * fix: vector-byte-back
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.0.2 openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "collective.h"

enum { MOST = 100001, LONGEST = 2 };
static unsigned char memory[2 * LONGEST * MOST], plain[LONGEST * MOST];
static unsigned char *const middle = memory + MOST;

static void check(int count, int length, int combiner)
{
    MPI_Datatype type;
    if (combiner == MPI_COMBINER_VECTOR)
        MPI_Type_vector(count, length, -1, MPI_UNSIGNED_CHAR, &type);
    else
        MPI_Type_create_hvector(count, length, -1, MPI_UNSIGNED_CHAR, &type);
    MPI_Type_commit(&type);

    MPI_Aint lb, extent;
    int unused, named, wrong = 0;
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_envelope(type, &unused, &unused, &unused, &named);
    compare(lb, 1 - count, "the lower bound of %d blocks of %d", count, length);
    compare(extent, count + length - 1, "the extent of %d blocks of %d", count, length);
    compare(named, combiner, "the combiner");

    for (size_t i = 0; i < sizeof memory; i++)
        memory[i] = i % 251;
    MPI_Sendrecv(middle, 1, type, 0, 0, plain, count * length, MPI_UNSIGNED_CHAR, 0, 0,
                 MPI_COMM_SELF, MPI_STATUS_IGNORE);
    for (int i = 0; i < count * length; i++)
        wrong += plain[i] != middle[i % length - i / length];
    if (length == 1) { /* longer blocks overlap, and may only be sent */
        for (int i = 0; i < count; i++)
            plain[i] = i % 241;
        MPI_Sendrecv(plain, count, MPI_UNSIGNED_CHAR, 0, 0, middle, 1, type, 0, 0, MPI_COMM_SELF,
                     MPI_STATUS_IGNORE);
        for (int i = 0; i < count; i++)
            wrong += middle[-i] != i % 241;
    }
    compare(wrong, 0, "wrong bytes in %d blocks of %d", count, length);
    MPI_Type_free(&type);
}

int main(int argc, char **argv)
{
    static const int counts[] = {1, 2, 3, 4, 5, 64, MOST};
    begin(&argc, &argv);
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        for (int length = 1; length <= LONGEST; length++) {
            check(counts[i], length, MPI_COMBINER_VECTOR);
            check(counts[i], length, MPI_COMBINER_HVECTOR);
        }
    return finish();
}
