/* A buffered send of 60 kB of structs, on an intercommunicator. Right: they arrive.
 *
 * fix: shm-split-element
 * ranks: 2
 * bare rank: 0
 * fails by: error crash
 * fails on: mpich-5.0.2
 * also fails on: mpich-4.1.1 mvapich-4.1
 */
#include "long_records.h"

int main(int argc, char **argv)
{
    static char attached[sizeof records + MPI_BSEND_OVERHEAD];
    begin(&argc, &argv);
    MPI_Datatype type = record_type();
    MPI_Comm inter = to_the_other_rank();

    fill_records();
    MPI_Buffer_attach(attached, sizeof attached);
    if (world_rank == 0)
        MPI_Bsend(records, RECORDS, type, 0, 0, inter);
    else
        MPI_Recv(records, RECORDS, type, 0, 0, inter, MPI_STATUS_IGNORE);
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});
    check_records(0);

    MPI_Comm_free(&inter);
    MPI_Type_free(&type);
    return finish();
}
