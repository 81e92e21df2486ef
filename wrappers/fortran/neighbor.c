/* The Fortran names of MPI_Neighbor_alltoallw. They lie in another object than the library's C
 * functions, and only those of Open MPI's own binding have hooks. A call to any other, such as
 * MPICH's or a profiler's, goes straight on. */
#include "calls/mpi.h"
#include "shim/hooks/route.h"
#include "shim/libraries/library.h"

#define PARAMETERS                                                                            \
    void *sendbuf, const int *sendcounts, const mpi_aint *soffsets, const int *sendtypes,     \
        void *recvbuf, const int *recvcounts, const mpi_aint *roffsets, const int *recvtypes, \
        const int *comm
#define ARGUMENTS \
    sendbuf, sendcounts, soffsets, sendtypes, recvbuf, recvcounts, roffsets, recvtypes, comm

typedef void blocking_fn(PARAMETERS, int *error);
typedef void nonblocking_fn(PARAMETERS, int *request, int *error);
typedef void persistent_fn(PARAMETERS, const int *info, int *request, int *error);

/* The target of the innermost call of this thread. */
static PER_THREAD any_fn binding;

/* `info` and `request` are NULL in the forms that lack them. */
static void call_binding(PARAMETERS, const int *info, int *request, int *error)
{
    if (info)
        ((persistent_fn *)binding)(ARGUMENTS, info, request, error);
    else if (request)
        ((nonblocking_fn *)binding)(ARGUMENTS, request, error);
    else
        ((blocking_fn *)binding)(ARGUMENTS, error);
}

/* A route with a step is one that has hooks. */
static enum validity find(struct route *route, const struct symbol *symbol, bool profiling,
                          const struct object *caller)
{
    static const char open_mpi[] = "libmpi_mpifh";
    const struct wanted_name name = {symbol, profiling, symbol->name, NULL};
    struct target target;
    const bool found = target_find(&name, caller, &target);
    route->origin = target.origin;
    if (!found)
        return VALID_ONCE;
    route->direct = (any_fn)target.address;
    if (strncmp(object_file_name(&target.object), open_mpi, strlen(open_mpi)) == 0)
        route->steps[0].run = route->direct;
    return VALID_FOR_CALLER;
}

static void enter(struct route_cache *cache, const struct symbol *symbol, const void *caller,
                  PARAMETERS, const int *info, int *request, int *error)
{
    const struct route *route = route_of(cache, symbol, false, caller, find);
    binding = route->direct;
    if (route->steps[0].run)
        through_fortran_neighbor_alltoallw(call_binding, caller, ARGUMENTS, info, request, error);
    else if (binding)
        call_binding(ARGUMENTS, info, request, error);
    else if (error)
        *error = library_lacks(symbol);
}

// clang-format off
#define DEFINE(name, info, request, ...)                                                           \
    EXPORT void name(PARAMETERS, __VA_ARGS__);                                                     \
    void name(PARAMETERS, __VA_ARGS__)                                                             \
    {                                                                                              \
        static struct route_cache cache;                                                           \
        static const struct symbol symbol = {#name, .api = API_MPI};                               \
        enter(&cache, &symbol, __builtin_return_address(0), ARGUMENTS, info, request, error);      \
    }

/* mpif.h and the module mpi call the first name, a profiler the second, and mpi_f08 the third. */
#define DEFINE_NAMES(name, ...) \
    DEFINE(name##_, __VA_ARGS__) DEFINE(p##name##_, __VA_ARGS__) DEFINE(o##name##_f, __VA_ARGS__)

DEFINE_NAMES(mpi_neighbor_alltoallw, NULL, NULL, int *error)
DEFINE_NAMES(mpi_ineighbor_alltoallw, NULL, request, int *request, int *error)
DEFINE_NAMES(mpi_neighbor_alltoallw_init, info, request, const int *info, int *request, int *error)
DEFINE_NAMES(mpix_neighbor_alltoallw_init, info, request, const int *info, int *request, int *error)
// clang-format on
