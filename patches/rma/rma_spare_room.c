#include "patches/support/byte_range.h"
#include "shim/catalogue/fix.h"
#include "shim/hooks/filter.h"
#include "shim/mpi/buffer.h"

extern const struct fix rma_spare_room;

/* Make the side that receives as large as the data. Returns NULL, or a type that is to be freed
 * after the call: the library holds it for as long as it needs it. */
static mpi_type cut(mpi_count *count, mpi_type *type, mpi_count sent_count, mpi_type sent_type)
{
    const mpi_count bytes = block_bytes(sent_count, sent_type);
    const mpi_count size = bytes > 0 && *count > 0 ? block_bytes(1, *type) : 0;
    if (size == 0 || *count <= bytes / size || !fix_engage(&rma_spare_room))
        return NULL;
    if (bytes % size == 0) {
        *count = bytes / size;
        return NULL;
    }
    mpi_type part = byte_range_type(*type, 0, bytes);
    if (part == MPI_DATATYPE_NULL) {
        fix_give_up(&rma_spare_room, "there is no memory to describe the data");
        return NULL;
    }
    *count = 1;
    return *type = part;
}

/* The fields of either family's call. */
struct sides {
    mpi_count *origin_count, *target_count;
    mpi_type *origin_type, *target_type;
};

#define SIDES_OF(call)                                                                           \
    (struct sides)                                                                               \
    {                                                                                            \
        &(call)->origin_count, &(call)->target_count, &(call)->origin_type, &(call)->target_type \
    }

static inline bool sides_differ(mpi_count count, mpi_type type, mpi_count other_count,
                                mpi_type other_type)
{
    return (type != other_type || count != other_count) && type && other_type &&
           block_bytes(count, type) != block_bytes(other_count, other_type);
}

#define HAS_UNEVEN_SIDES(call)                                                                  \
    ((call)->target != MPI_PROC_NULL && sides_differ((call)->origin_count, (call)->origin_type, \
                                                     (call)->target_count, (call)->target_type))

__attribute__((noinline)) static int mend(struct call *call, const struct step *next,
                                          struct sides sides)
{
    const bool puts = call->symbol->function == CALL_Put || call->symbol->function == CALL_Rput;
    mpi_type made =
        puts ? cut(sides.target_count, sides.target_type, *sides.origin_count, *sides.origin_type)
             : cut(sides.origin_count, sides.origin_type, *sides.target_count, *sides.target_type);
    const int error = pass_on(call, next);
    if (made)
        mpi_Type_free(&made);
    return error;
}

static int watch(struct plain_transfer_call *call, const struct step *next)
{
    return HAS_UNEVEN_SIDES(call) ? mend(&call->head, next, SIDES_OF(call)) : pass_on(call, next);
}

static int watch_with_request(struct transfer_call *call, const struct step *next)
{
    return HAS_UNEVEN_SIDES(call) ? mend(&call->head, next, SIDES_OF(call)) : pass_on(call, next);
}

/* An accumulate needs its elements' own type, so only whole items can be cut off. */
static int watch_accumulate(struct accumulate_call *call, const struct step *next)
{
    const unsigned function = call->symbol->function;
    const bool fetches = function == CALL_Get_accumulate || function == CALL_Rget_accumulate;
    mpi_count *const count = fetches ? &call->result_count : &call->target_count;
    mpi_type type = fetches ? call->result_type : call->target_type;
    const mpi_count sent_count = fetches ? call->target_count : call->origin_count;
    mpi_type sent_type = fetches ? call->target_type : call->origin_type;
    if (call->target == MPI_PROC_NULL || !sides_differ(*count, type, sent_count, sent_type))
        return pass_on(call, next);
    const mpi_count bytes = block_bytes(sent_count, sent_type), size = block_bytes(1, type);
    if (bytes == 0 || size == 0 || *count <= bytes / size)
        return pass_on(call, next);
    if (bytes % size)
        fix_give_up(&rma_spare_room, "the data of an accumulate ends inside an item");
    else if (fix_engage(&rma_spare_room))
        *count = bytes / size;
    return pass_on(call, next);
}

const struct fix rma_spare_room = {
    .id = "rma-spare-room",
    .summary =
        "A one-sided call overwrites the spare room if its receiving side is larger than the data",
    .cause = "Open MPI's osc/rdma component and MPICH's ch4 device often take the length from the "
             "side that receives. They should take it from the side that sends.",
    .repair = "The receiving side is cut to the size of the data.",
    .limits = "An accumulate whose data ends inside an item of the receiving type only warns.",
    .calls = "MPI_Put MPI_Get MPI_Rput MPI_Rget MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate "
             "MPI_Rget_accumulate",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects =
        RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)},
               {LIBRARY_MPICH_CH4, .since = VERSION(3, 4, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .hooks = HOOKS(ON_CALLS(Put, BLOCKING, WITH_UNEVEN_SIDES, watch),
                   ON_CALLS(Get, BLOCKING, WITH_UNEVEN_SIDES, watch),
                   ON_FAMILY(transfer, watch_with_request),
                   ON_CALLS(Accumulate, BLOCKING, WITH_UNEVEN_SIDES, watch_accumulate),
                   ON(Raccumulate, watch_accumulate), ON(Get_accumulate, watch_accumulate),
                   ON(Rget_accumulate, watch_accumulate)),
};
