#include "patches/reduce/support/one_buffer.h"

#include "patches/support/mpich_parameter.h"
#include "shim/catalogue/lifecycle.h"
#include "shim/mpi/outsiders.h"

/* What steers the choice of the algorithm, with MPICH's defaults. A program may change them. */
static const struct {
    char name[40];
    int usual;
} choices[] = {
    {"MPIR_CVAR_DEVICE_COLLECTIVES", 2}, /* percoll */
    {"MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE", 1},
    {"MPIR_CVAR_REDUCE_COMPOSITION", 0}, /* from 4.1 */
    {"MPIR_CVAR_NOLOCAL", 0},
    {"MPIR_CVAR_NUM_CLIQUES", 1},
    {"MPIR_CVAR_ODD_EVEN_CLIQUES", 0},
};

static struct mpich_parameter alias_check, parameters[COUNT_OF(choices)];

/* With threads, another's call would miss the library's check for equal buffers. */
void one_buffer_prepare(void)
{
    if (library_of(API_MPI)->version < VERSION(4, 0, 0) || !mpich_job_is_on_one_host() ||
        mpich_has_threads() ||
        !mpich_parameter_is_empty("MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE"))
        return;
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        mpich_parameter_open(&parameters[i], choices[i].name);
    mpich_parameter_open(&alias_check, "MPIR_CVAR_COLL_ALIAS_CHECK");
}

/* A long datatype takes another algorithm, and so may a session's communicator. */
bool one_buffer_suits(const struct reduce_call *call)
{
    bool suits = alias_check.handle && mpi_is_built_in(call->datatype) &&
                 mpi_is_built_in(call->op) && !lifecycle_session() &&
                 !comm_has_outsiders(call->comm);
    for (size_t i = 0; suits && i < COUNT_OF(choices); i++)
        suits = !parameters[i].handle || mpich_parameter_read(&parameters[i]) == choices[i].usual;
    return suits;
}

int one_buffer_reduce(struct reduce_call *call, const struct step *next)
{
    const int was = mpich_parameter_read(&alias_check);
    call->sendbuf = call->recvbuf;
    mpich_parameter_write(&alias_check, 0);
    const int error = pass_on(call, next);
    mpich_parameter_write(&alias_check, was);
    return error;
}
