/* A communicator is freed right after a barrier and a sum have begun on it, and before a persistent
 * sum is started. Right: all of them complete.
 *
 * fix: nbc-freed-comm
 * ranks: 4
 * environment: MALLOC_PERTURB_=85
 * fails by: crash
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.5 openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int form = NONBLOCKING; form < FORMS; form++) {
        MPI_Comm comm;
        MPI_Request requests[2];
        int one = 1, sum = 0;
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        MPI_Ibarrier(comm, &requests[0]);
        if (form == NONBLOCKING)
            MPI_Iallreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm, &requests[1]);
#ifdef INIT_OF
        else
            MAKE(Allreduce, &requests[1], &one, &sum, 1, MPI_INT, MPI_SUM, comm);
#endif
        MPI_Comm_free(&comm);
        finish_request(&requests[0]);
        if (form == PERSISTENT)
            MPI_Start(&requests[1]);
        finish_request(&requests[1]);
        compare(sum, world_size, "the %s sum", form_names[form]);
    }
    return finish();
}
