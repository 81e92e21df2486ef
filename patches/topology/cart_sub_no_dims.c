#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"

extern const struct fix cart_sub_no_dims;

/* This is the call that the library makes for rank 0. */
static int give_each_a_grid(struct cart_sub_call *call, const struct step *next)
{
    int error = pass_on(call, next);
    if (error != MPI_SUCCESS || mpi_comm_load(call->newcomm, 0) != MPI_COMM_NULL)
        return error;
    if (!world_exists())
        fix_give_up(&cart_sub_no_dims, "the program uses only sessions");
    if (!world_exists() || !fix_engage(&cart_sub_no_dims))
        return error;

    const int none = 0;
    mpi_comm alone;
    mpi_errhandler handler;
    error = mpi_Cart_create(MPI_COMM_SELF, 0, &none, &none, 0, &alone);
    if (error != MPI_SUCCESS)
        return comm_raise(call->comm, error);
    mpi_Comm_get_errhandler(call->comm, &handler);
    mpi_Comm_set_errhandler(alone, handler);
    mpi_Errhandler_free(&handler);
    mpi_comm_store(call->newcomm, 0, alone);
    return MPI_SUCCESS;
}

const struct fix cart_sub_no_dims = {
    .id = "cart-sub-no-dims",
    .summary = "MPI_Cart_sub that keeps no dimension gives MPI_COMM_NULL to every rank but 0",
    .cause = "MPICH makes one grid of no dimensions for the whole communicator, and not one for "
             "each rank.",
    .repair = "Each other rank gets its own such grid. No message is sent.",
    .limits = "A program that uses only sessions is not mended.",
    .calls = "MPI_Cart_sub",
    .upstream = "https://github.com/pmodels/mpich/pull/7837",
    .harm = HARM_ERROR,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0), .fixed_in = VERSION(5, 0, 2)},
                      RANGE_INTEL_MPI, RANGE_MVAPICH),
    .hooks = HOOKS(ON(Cart_sub, give_each_a_grid)),
};
