#include "patches/support/byte_range.h"
#include "patches/support/mpich_parameter.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/object_table.h"
#include "shim/mpi/typemap.h"

#include <strings.h>

extern const struct fix rget_noncontig;

struct layout {
    struct record record;
    bool contiguous;  /* also in the eyes of MPICH, which goes by the constructors */
    mpi_type element; /* the one basic type that an accumulate needs, or MPI_DATATYPE_NULL */
};

static bool read_layout(struct record *record, void *type)
{
    struct typemap *map = typemap_read(type);
    if (!map)
        return false;
    *(struct layout *)record = (struct layout){
        .contiguous = map->size == 0 || (typemap_is_contiguous(map) && !map->seems_gapped),
        .element = map->has_pair ? MPI_DATATYPE_NULL : map->element};
    typemap_free(map);
    return true;
}

static int accumulate(const struct transfer_call *call, int origin_count, mpi_type origin_type,
                      int target_count, mpi_type target_type)
{
    mpi_request request = MPI_REQUEST_NULL;
    const int error =
        call->symbol->function == CALL_Rput
            ? mpi_Raccumulate(call->sendbuf, origin_count, origin_type, call->target,
                              call->displacement, target_count, target_type, MPI_REPLACE,
                              call->window, &request)
            : mpi_Rget_accumulate(NULL, 0, MPI_BYTE, call->recvbuf, origin_count, origin_type,
                                  call->target, call->displacement, target_count, target_type,
                                  MPI_NO_OP, call->window, &request);
    mpi_request_store(call->request, 0, request);
    return error;
}

/* An accumulate takes only sides of one size and one basic type. */
static int accumulate_bytes(struct transfer_call *call, const struct step *next, mpi_count bytes)
{
    mpi_type types[] = {byte_range_type(call->origin_type, 0, bytes),
                        byte_range_type(call->target_type, 0, bytes)};
    const bool has_types = types[0] != MPI_DATATYPE_NULL && types[1] != MPI_DATATYPE_NULL;
    if (!has_types)
        fix_give_up(&rget_noncontig, "there is no memory to describe the data");
    const int error = has_types ? accumulate(call, 1, types[0], 1, types[1]) : pass_on(call, next);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i] != MPI_DATATYPE_NULL)
            mpi_Type_free(&types[i]);
    return error;
}

static int transfer(struct transfer_call *call, const struct step *next)
{
    static const struct record_type layouts = {KIND_DATATYPE, sizeof(struct layout),
                                               .create = read_layout};
    if (call->target == MPI_PROC_NULL || call->origin_count <= 0 || call->target_count <= 0 ||
        !call->request)
        return pass_on(call, next);
    struct layout spare[2];
    const struct layout *origin =
        (struct layout *)record_get(&layouts, call->origin_type, &spare[0].record);
    const struct layout *target =
        (struct layout *)record_get(&layouts, call->target_type, &spare[1].record);
    if (!origin || !target || (origin->contiguous && target->contiguous))
        return pass_on(call, next);

    /* The side that receives may have room to spare. */
    const mpi_count here = block_bytes(call->origin_count, call->origin_type),
                    there = block_bytes(call->target_count, call->target_type);
    const mpi_count sent = call->symbol->function == CALL_Rput ? here : there;
    if (sent == 0 || sent > here || sent > there || !fix_engage(&rget_noncontig))
        return pass_on(call, next);
    if (here != there || origin->element == MPI_DATATYPE_NULL ||
        origin->element != target->element || !fits_int(call->origin_count) ||
        !fits_int(call->target_count))
        return accumulate_bytes(call, next, sent);
    return accumulate(call, (int)call->origin_count, call->origin_type, (int)call->target_count,
                      call->target_type);
}

/* A build with both network modules uses the one that it names first, unless it is told otherwise.
 */
static bool runs_a_faulty_module(const struct library *library)
{
    const char *chosen = mpich_parameter_text("CH4_NETMOD");
    return library->version < VERSION(5, 0, 2) || !strstr(library->title, "ch4:ucx") ||
           (chosen && strcasecmp(chosen, "ucx") != 0);
}

const struct fix rget_noncontig = {
    .id = "rget-noncontig",
    .summary =
        "MPI_Rget and MPI_Rput with a non-contiguous type complete before the data has moved",
    .cause = "MPICH's ch4:ucx starts a plain get or put, and returns a request that is already "
             "complete. ch4:ofi completes the request before the data is unpacked, never "
             "completes it, or crashes.",
    .repair = "The call becomes an accumulate with MPI_NO_OP or MPI_REPLACE, whose requests are "
              "right. If the two sides differ in size or mix basic types, the data is described "
              "as bytes.",
    .calls = "MPI_Rget MPI_Rput",
    .upstream = "https://github.com/pmodels/mpich/pull/7898",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects =
        RANGES({LIBRARY_MPICH_CH4_UCX, .since = VERSION(3, 4, 0), .fixed_in = VERSION(5, 0, 2)},
               {LIBRARY_MPICH_CH4_OFI, .since = VERSION(3, 4, 0)}, RANGE_MVAPICH),
    .probe = runs_a_faulty_module,
    .needs = NEEDS(
        {.library = LIBRARY_MPICH_CH4, .otherwise = "this fix works only with MPICH's ch4 device"},
        {.holds = runs_a_faulty_module,
         .otherwise = "this release is right on UCX, and may crash in the fix's accumulate"}),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FAMILY(transfer, transfer)),
};
