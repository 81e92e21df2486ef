/* No item of a datatype of 4 million structs is packed and unpacked in external32, as by a rank
 * that has no share of the data. That needs next to no memory.
 *
 * spares: external32-struct
 * ranks: 1
 * runs on: debian-mpich mpich-5.0.2
 */
#include "expect.h"

#include <sys/resource.h>

int main(int argc, char **argv)
{
    int data[4] = {0};
    char packed[16];
    MPI_Aint position = 0;
    struct rusage before, after;
    start(&argc, &argv);
    MPI_Datatype item = struct_of(MPI_INT, MPI_INT, 8), huge = vector_of(4000000, 1, 2, item);
    getrusage(RUSAGE_SELF, &before);
    MPI_Pack_external("external32", data, 0, huge, packed, sizeof packed, &position);
    MPI_Unpack_external("external32", packed, sizeof packed, &position, data, 0, huge);
    getrusage(RUSAGE_SELF, &after);
    expect("the position", position, 0);
    expect("the memory taken, in units of 32 MiB", (after.ru_maxrss - before.ru_maxrss) >> 15, 0);
    MPI_Type_free(&huge);
    MPI_Type_free(&item);
    return finish();
}
