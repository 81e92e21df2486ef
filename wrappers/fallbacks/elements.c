/* MPI_Get_elements_c on a library that has only its older name. */
#include "calls/mpi.h"

int elements_fallback(struct elements_call *call, const struct step *next)
{
    (void)next;
    return mpi_Get_elements_x(call->status, call->datatype, call->large_count);
}
