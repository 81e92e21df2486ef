/* A long message over two TCP links, in fragments that are whole elements. It goes into a vector
 * with a negative stride, which has room for more than is sent.
 *
 * drives: unpack-partial
 * may drive: unpack-out-of-order
 * ranks: 2
 * environment: OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_links=2
 * runs on: openmpi-4.0.5 debian-openmpi
 */
#include "expect.h"

enum { ROOM = 400000, SENT = ROOM - 1001 };

int main(int argc, char **argv)
{
    static char data[2 * ROOM];
    const int rank = start(&argc, &argv);
    MPI_Datatype backwards = vector_of(ROOM, 1, -2, MPI_CHAR);
    for (int i = 0; rank == 0 && i < SENT; i++)
        data[i] = (char)(1 + i % 100);
    if (rank == 0)
        MPI_Send(data, SENT, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(data + 2L * (ROOM - 1), 1, backwards, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; rank == 1 && i < 2 * ROOM; i++) {
        const int sent = ROOM - 1 - i / 2;
        if (!expect("a byte", data[i], i % 2 || sent >= SENT ? 0 : 1 + sent % 100))
            break;
    }
    MPI_Type_free(&backwards);
    return finish();
}
