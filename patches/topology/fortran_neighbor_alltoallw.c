#include "patches/support/open_mpi_objects.h"
#include "patches/support/request_types.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"

extern const struct fix fortran_neighbor_alltoallw;

/* Fortran's MPI_BOTTOM is this variable. */
static const void *fortran_bottom;

static void *in_c(void *buffer)
{
    return buffer == fortran_bottom ? MPI_BOTTOM : buffer;
}

static const struct mpi_type_cell *convert(struct request_types *types, int first,
                                           const int *handles, int count)
{
    for (int i = 0; i < count; i++)
        request_types_set(types, (size_t)first + (size_t)i, mpi_Type_f2c(handles[i]));
    return (const struct mpi_type_cell *)&types->cells[first];
}

/* The C call goes through the other fixes. */
static int call_in_c(const struct fortran_neighbor_call *call, mpi_comm comm, mpi_request *request)
{
    const struct degrees degrees = comm_degrees(comm);
    struct request_types *const types =
        request_types_make((size_t)degrees.out + (size_t)degrees.in);
    if (!types)
        return comm_raise(comm, MPI_ERR_NO_MEM);
    const unsigned id = call->info      ? SYMBOL_Neighbor_alltoallw_init
                        : call->request ? SYMBOL_Ineighbor_alltoallw
                                        : SYMBOL_Neighbor_alltoallw;
    struct collective_call converted = {
        .head = {&api_facts(API_MPI)->calls->symbols[id % IDS_PER_API], call->caller},
        .sendbuf = in_c(call->sendbuf),
        .sendcounts.narrow = call->sendcounts,
        .soffsets = call->soffsets,
        .sendtypes = convert(types, 0, call->sendtypes, degrees.out),
        .recvbuf = in_c(call->recvbuf),
        .recvcounts.narrow = call->recvcounts,
        .roffsets = call->roffsets,
        .recvtypes = convert(types, degrees.out, call->recvtypes, degrees.in),
        .comm = comm,
        .info = call->info ? mpi_Info_f2c(*call->info) : NULL,
        .request = call->request ? (struct mpi_request_cell *)request : NULL};
    const int error =
        reissue(&converted, NULL, CALL_Neighbor_alltoallw, converted.symbol->form, false);
    return request_types_give(types, &converted, error);
}

static int convert_by_degree(struct fortran_neighbor_call *call, const struct step *next)
{
    if (!fortran_bottom || block_bytes(1, MPI_INTEGER) != sizeof(int)) {
        fix_give_up(&fortran_neighbor_alltoallw,
                    "the library was built for another kind of Fortran");
        return pass_on(call, next);
    }
    mpi_comm comm = mpi_Comm_f2c(*call->comm);
    if (!comm || comm_topology(comm) == MPI_UNDEFINED || !fix_engage(&fortran_neighbor_alltoallw))
        return pass_on(call, next);
    mpi_request request = MPI_REQUEST_NULL;
    const int error = call_in_c(call, comm, &request);
    if (error == MPI_SUCCESS && call->request)
        *call->request = mpi_Request_c2f(request);
    if (call->error)
        *call->error = error;
    return 0;
}

static const char *find_bottom(void)
{
    fortran_bottom = library_variable(library_of(API_MPI), "mpi_fortran_bottom_");
    return op_layout_check();
}

const struct fix fortran_neighbor_alltoallw = {
    .id = "fortran-neighbor-alltoallw",
    .summary = "MPI_Neighbor_alltoallw fails or crashes when it is called from Fortran",
    .cause = "Open MPI's Fortran binding converts as many datatypes as there are ranks, and not "
             "one for each neighbour. It also frees its arrays while a request still needs them.",
    .repair = "mpimend converts the arguments in the binding's place, for mpif.h and the modules "
              "mpi and mpi_f08.",
    .limits = "Not mended: an Open MPI with 8-byte default integers, and a compiler that does not "
              "add exactly one underscore to names.",
    .calls = "MPI_Neighbor_alltoallw",
    .upstream = "https://github.com/open-mpi/ompi/issues/13790",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 11)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = find_bottom,
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(fortran_neighbor_alltoallw, convert_by_degree)),
};
