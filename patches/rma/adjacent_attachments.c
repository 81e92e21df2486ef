#include "shim/catalogue/fix.h"
#include "shim/mpi/object_table.h"

extern const struct fix adjacent_attachments;

struct last_region {
    struct record record;
    _Atomic(uintptr_t) begin, end;
};

static int watch(struct attach_call *call, const struct step *next)
{
    static const struct record_type type = {KIND_WINDOW, .size = sizeof(struct last_region)};
    const uintptr_t begin = (uintptr_t)call->base, end = begin + (uintptr_t)call->size;
    const int error = pass_on(call, next);
    struct last_region *const last =
        error == MPI_SUCCESS && call->size > 0
            ? (struct last_region *)record_add(&type, call->window, &(struct last_region){0}.record)
            : NULL;
    if (!last)
        return error;
    if (begin == last->end || end == last->begin)
        fix_engage(&adjacent_attachments);
    last->begin = begin;
    last->end = end;
    return error;
}

const struct fix adjacent_attachments = {
    .id = "adjacent-attachments",
    .summary = "An access across two adjacent regions of a dynamic window raises MPI_ERR_RMA_RANGE",
    .cause = "Open MPI's osc/rdma component looks for one attached region that holds the whole "
             "access.",
    .repair = "None. The origin does not know the regions, and the target cannot merge and split "
              "them safely. Attach such memory as one region.",
    .limits = "The diagnostic mode warns when two adjacent regions are attached one after the "
              "other, even if no access spans them.",
    .calls = "MPI_Win_attach",
    .harm = HARM_ERROR,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON(Win_attach, watch)),
};
