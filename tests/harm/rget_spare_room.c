/* MPI_Rget and MPI_Rput where the side that receives has room to spare, with plain and mixed types.
 * The target makes no MPI call until the origin's call has returned. The flush makes it right bare.
 *
 * drives: rget-noncontig
 * ranks: 2
 * environment: MPIR_CVAR_NOLOCAL=1
 * runs on: debian-mpich mpich-4.3.2
 */
#include "expect.h"

#include <stdlib.h>
#include <unistd.h>

enum { ROOM = 1024 };

static int *memory;
static MPI_Win window;

/* The four words of `four` lie at every second place. */
static void move(int rank, int puts, int spare, MPI_Datatype four, MPI_Datatype dense)
{
    int mine[16];
    MPI_Request request;
    for (int i = 0; i < 16; i++)
        memory[i] = 100 + i, mine[i] = 200 + i;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        if (puts)
            MPI_Rput(mine, 2, dense, 1, 0, 1 + spare / 2, four, window, &request);
        else
            MPI_Rget(mine, 2 + spare, dense, 1, 0, 1, four, window, &request);
        fclose(fopen("returned", "w"));
        MPI_Win_flush(1, window);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    while (rank == 1 && unlink("returned") != 0)
        usleep(1000);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_sync(window);
    for (int i = 0; i < 16; i++) {
        expect("the origin", mine[i], rank == 0 && !puts && i < 4 ? 100 + 2 * i : 200 + i);
        expect("the target", memory[i],
               rank == 1 && puts && i < 8 && i % 2 == 0 ? 200 + i / 2 : 100 + i);
    }
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    memory = aligned_alloc(4096, ROOM * sizeof *memory);
    MPI_Win_create(memory, ROOM * sizeof *memory, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD,
                   &window);
    MPI_Datatype wide = resized(struct_of(MPI_INT, MPI_FLOAT, 8), 16);
    MPI_Datatype types[] = {vector_of(4, 1, 2, MPI_INT), vector_of(1, 2, 2, MPI_INT),
                            vector_of(1, 2, 2, wide), struct_of(MPI_INT, MPI_FLOAT, 4), wide};
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    for (int way = 0; way < 8; way++)
        move(rank, way & 1, way & 2, types[way / 4 * 2], types[way / 4 * 2 + 1]);
    MPI_Win_unlock_all(window);
    for (int i = 0; i < 5; i++)
        MPI_Type_free(&types[i]);
    MPI_Win_free(&window);
    return finish();
}
