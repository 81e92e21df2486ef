/* Requests of MPI_Bsend_init, from 40 bytes to 80 kB, are started four times with new data. They go
 * to the other rank and to oneself. Right: each message has the data of its round.
 *
 * fix: bsend-init-restart
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result crash
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.0.5 openmpi-5.0.10
 * also healthy on: openmpi-5.0.11
 */
#include "collective.h"

enum { MOST = 20000 };

static void send_rounds(int count, int to)
{
    static int out[MOST], in[MOST];
    MPI_Request request = MPI_REQUEST_NULL;
    if (world_rank == 0)
        MPI_Bsend_init(out, count, MPI_INT, to, 0, MPI_COMM_WORLD, &request);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < count; i++)
            out[i] = round * MOST + i;
        if (world_rank == 0)
            round % 2 ? MPI_Start(&request) : MPI_Startall(1, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (world_rank == to) {
            MPI_Recv(in, count, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            compare(in[0], out[0], "the first of %d ints, round %d", count, round);
            compare(in[count - 1], out[count - 1], "the last of %d ints, round %d", count, round);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    finish_request(&request);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int room = 8 * (MOST * sizeof(int) + MPI_BSEND_OVERHEAD);
    void *buffer = malloc(room);
    MPI_Buffer_attach(buffer, room);
    static const int counts[] = {10, 192, 240, 1100, MOST};
    for (int i = 0; i < 10; i++)
        send_rounds(counts[i / 2], i % 2);
    MPI_Buffer_detach(&buffer, &room);
    free(buffer);
    return finish();
}
