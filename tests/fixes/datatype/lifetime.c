/* What is kept for a datatype goes when the datatype does: its successor at the same address gets
 * its own layout, and memory does not grow. More are alive at once than the cache has slots. */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { ALIVE = 600, ROUNDS = 12, BLOCKS = 100, CELLS = 5 * BLOCKS };

/* Irregular, and different in each round. */
static int place(int block, int variant)
{
    return 5 * block + (block * block + variant) % 7 % 4;
}

static MPI_Datatype make(int variant)
{
    int places[BLOCKS];
    MPI_Datatype type;

    for (int i = 0; i < BLOCKS; i++)
        places[i] = place(i, variant);
    MPI_Type_create_indexed_block(BLOCKS, 1, places, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static int unpacks_wrongly(MPI_Datatype type, int variant)
{
    int packed[BLOCKS], cells[CELLS] = {0}, expected[CELLS] = {0}, position = 0;

    for (int i = 0; i < BLOCKS; i++)
        expected[place(i, variant)] = packed[i] = i + 1;
    MPI_Unpack(packed, sizeof packed, &position, cells, 1, type, MPI_COMM_SELF);
    return memcmp(cells, expected, sizeof cells) != 0;
}

int main(int argc, char **argv)
{
    static MPI_Datatype types[ALIVE];
    int wrong = 0, reused = 0;

    MPI_Init(&argc, &argv);
    const long before = (long)mallinfo2().uordblks;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < ALIVE; i++) {
            MPI_Datatype old = types[i];
            if (round > 0)
                MPI_Type_free(&types[i]);
            types[i] = make(round + i);
            reused += types[i] == old;
        }
        for (int i = 0; i < 2 * ALIVE; i++)
            wrong += unpacks_wrongly(types[i % ALIVE], round + i % ALIVE);
    }
    for (int i = 0; i < ALIVE; i++)
        MPI_Type_free(&types[i]);
    const long growth = (long)mallinfo2().uordblks - before;

    /* One round's layouts take over a megabyte. */
    if (wrong || !reused || growth > 200000)
        printf("FAIL %d wrong, %d addresses reused, %ld bytes kept\n", wrong, reused, growth);
    else
        puts("PASS");
    MPI_Finalize();
    return 0;
}
