/* Vectors of complex numbers whose stride is an odd multiple of half their size, as for a member
 * of an array of structs. Right: packing and unpacking touch exactly the blocks, and external32
 * still swaps each part's bytes.
 *
 * fix: complex-stride
 * ranks: 2
 * bare rank: 0
 * fails by: wrong-result
 * fails on: openmpi-5.0.11
 * also fails on: openmpi-5.0.5
 * also refused on: debian-openmpi
 */
#include "expect.h"

#include <string.h>

enum { BLOCKS = 20, LONGEST = 9, ROOM = BLOCKS * (LONGEST + 1) * 32, MIDDLE = ROOM };

/* Every 16 bytes are a long double, or else any numbers, which survive a typed copy. */
static union {
    long double values[2 * ROOM / sizeof(long double)];
    unsigned char bytes[2 * ROOM];
} packed, cells, wanted;

/* Rank 1 alone has the datatype: it receives into it, and sends from a duplicate of it. */
static void there_and_back(int rank, MPI_Datatype number, int length, int direction)
{
    int size;
    MPI_Type_size(number, &size);
    const int block = length * size, stride = direction * (block + size / 2);

    memset(&cells, 0, sizeof cells);
    if (rank == 0) {
        MPI_Send(&packed, BLOCKS * length, number, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(&cells, BLOCKS * length, number, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        expect("sent from the blocks", memcmp(cells.bytes, packed.bytes, BLOCKS * block) != 0, 0);
    } else if (rank == 1) {
        MPI_Datatype type, copy;
        MPI_Type_create_hvector(BLOCKS, length, stride, number, &type);
        MPI_Type_dup(committed(type), &copy);
        memset(&wanted, 0, sizeof wanted);
        for (int i = 0; i < BLOCKS; i++)
            memcpy(wanted.bytes + MIDDLE + i * stride, packed.bytes + i * block, block);
        MPI_Recv(cells.bytes + MIDDLE, 1, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        expect("received into the blocks", memcmp(cells.bytes, wanted.bytes, 2 * ROOM) != 0, 0);
        MPI_Send(wanted.bytes + MIDDLE, 1, copy, 0, 0, MPI_COMM_WORLD);
    }
}

static void external32(void)
{
    const float members[] = {1, 2, 0, 3, 4, 0}, dense[] = {1, 2, 3, 4};
    char from_members[16], from_dense[16];
    MPI_Datatype type;

    MPI_Type_create_hvector(2, 1, 3 * sizeof(float), MPI_C_FLOAT_COMPLEX, &type);
    MPI_Pack_external("external32", members, 1, committed(type), from_members, 16, &(MPI_Aint){0});
    MPI_Pack_external("external32", dense, 2, MPI_C_FLOAT_COMPLEX, from_dense, 16, &(MPI_Aint){0});
    expect("external32", memcmp(from_members, from_dense, 16) != 0, 0);
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    const MPI_Datatype numbers[] = {MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX,
                                    MPI_C_LONG_DOUBLE_COMPLEX};

    for (size_t i = 0; i < sizeof packed.values / sizeof *packed.values; i++)
        packed.values[i] = (i + 1) / 3.0L;
    for (int number = 0; number < 3; number++)
        for (int length = 1; length <= LONGEST; length++)
            for (int direction = -1; direction <= 1; direction += 2)
                there_and_back(rank, numbers[number], length, direction);
    external32();
    return finish();
}
