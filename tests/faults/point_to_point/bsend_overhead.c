/* A rank makes ten buffered sends to itself, with the room that the standard asks for, and then
 * receives them. Right: they arrive.
 *
 * fix: bsend-overhead
 * ranks: 1
 * fails by: error
 * fails on: debian-mpich
 * also fails on: mpich-5.0.2
 */
#include "collective.h"

enum { MESSAGES = 10, BYTES = 100001 };

int main(int argc, char **argv)
{
    static char attached[MESSAGES * (BYTES + MPI_BSEND_OVERHEAD)], out[BYTES], in[BYTES];
    begin(&argc, &argv);
    MPI_Buffer_attach(attached, sizeof attached);
    for (int i = 0; i < MESSAGES; i++) {
        out[0] = (char)i;
        MPI_Bsend(out, BYTES, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    }
    for (int i = 0; i < MESSAGES; i++) {
        MPI_Recv(in, BYTES, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        compare(in[0], i, "the first byte");
    }
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});
    return finish();
}
