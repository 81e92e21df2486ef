#include "patches/support/block_list.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"

extern const struct fix cma_dense_struct;

/* IOV_MAX. The library packs a datatype that has more blocks. */
enum { MOST_BLOCKS = 1024 };

static bool is_miscounted(mpi_type type)
{
    mpi_count claimed, listed, bytes = block_bytes(1, type);
    return bytes > 0 && mpi_X_Type_iov_len(type, bytes, &claimed, &bytes) == MPI_SUCCESS &&
           claimed >= 2 && claimed <= MOST_BLOCKS && block_list_length(type, claimed, &listed) &&
           listed < claimed;
}

static int watch(struct type_commit_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && mpi_has(X_Type_iov) &&
        is_miscounted(mpi_type_load(call->datatype, 0)))
        fix_engage(&cma_dense_struct);
    return error;
}

const struct fix cma_dense_struct = {
    .id = "cma-dense-struct",
    .summary = "A message of 8 KiB or more fails or crashes at random if its datatype holds a "
               "struct that has no gaps and does not begin at offset 0",
    .cause = "yaksa counts such a struct as several blocks, and lists it as one. Within a node, "
             "MPICH gives the unset rest of the list to process_vm_readv.",
    .repair = "None. It would take turning off that copy on every sender, which slows all long "
              "messages. MPIR_CVAR_CH4_CMA_ENABLE=0 does so. Or let the struct begin at offset 0.",
    .limits = "The warning comes when such a datatype is committed, whatever it is used for. A "
              "program that is built for the MPI-5 standard ABI gets none.",
    .calls = "MPI_Recv MPI_Mrecv MPI_Sendrecv* MPI_Bcast MPI_Gather* MPI_Scatter* MPI_All*",
    .harm = HARM_CRASH,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(5, 0, 0)}),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON(Type_commit, watch)),
};
