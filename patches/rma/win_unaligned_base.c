#include "calls/ucp.h"
#include "shim/catalogue/fix.h"

extern const struct fix win_unaligned_base;

/* MPICH queries a mapping right after it has made it. */
static PER_THREAD struct mapping {
    const struct ucp_mem *handle;
    void *address;
    size_t length;
} latest;

static bool maps_existing_memory(const struct ucp_map_request *params)
{
    return (params->field_mask & MAP_HAS_ADDRESS) && params->address &&
           !((params->field_mask & MAP_HAS_FLAGS) && (params->flags & MAP_FLAG_ALLOCATE));
}

/* A program's own use of UCX, or another runtime's, gets UCX's answers. */
static bool is_from_mpi(const struct ucp_memory_call *call)
{
    const struct library *mpi = library_of(API_MPI);
    return mpi && object_holds(&mpi->object, (uintptr_t)call->caller);
}

static int remember(struct ucp_memory_call *call, const struct step *next)
{
    const int status = pass_on(call, next);
    latest = (struct mapping){0};
    if (status == 0 && is_from_mpi(call) && maps_existing_memory(call->params))
        latest = (struct mapping){*call->mapped, call->params->address, call->params->length};
    return status;
}

static int give_back_address(struct ucp_memory_call *call, const struct step *next)
{
    const int status = pass_on(call, next);
    struct ucp_map_facts *facts = call->facts;
    if (status == 0 && call->memory == latest.handle && (facts->field_mask & MAP_HAS_ADDRESS) &&
        facts->address != latest.address && fix_engage(&win_unaligned_base)) {
        facts->address = latest.address;
        if (facts->field_mask & MAP_HAS_LENGTH)
            facts->length = latest.length;
    }
    latest = (struct mapping){0};
    return status;
}

const struct fix win_unaligned_base = {
    .id = "win-unaligned-base",
    .summary = "One-sided calls reach the wrong address in a window whose base is not aligned",
    .cause = "MPICH's ch4:ucx asks UCX where a window's mapping starts, and uses the answer as "
             "the window's base. From 1.13, UCX rounds that address down.",
    .repair = "MPICH is given the address that it mapped.",
    .limits = "Each rank mends only its own windows.",
    .calls = "MPI_Win_allocate MPI_Win_create",
    .upstream = "https://github.com/pmodels/mpich/pull/6140",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects =
        RANGES({LIBRARY_MPICH_CH4_UCX, .since = VERSION(3, 3, 0), .fixed_in = VERSION(4, 0, 3)}),
    .hooks = HOOKS(ON(ucp_mem_map, remember), ON(ucp_mem_query, give_back_address)),
};
