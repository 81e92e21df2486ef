#include "patches/support/stage.h"

#include "shim/libraries/abi/open_mpi_request.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/object_table.h"

#include <stdlib.h>

struct staged_request {
    struct record record;
    struct stage stage;
    bool is_under_way;
};

static int move_first(const struct stage *stage)
{
    return stage->move == PACK_FIRST
               ? buffer_pack(stage->staged, stage->buffer, stage->count, stage->type, MPI_COMM_SELF)
               : MPI_SUCCESS;
}

static int move_last(const struct stage *stage)
{
    if (stage->move == PACK_FIRST)
        return MPI_SUCCESS;
    return (stage->move == UNPACK_LAST ? buffer_unpack : buffer_transfer)(
        stage->buffer, stage->staged, stage->count, stage->type, MPI_COMM_SELF);
}

static int start(struct record *record)
{
    struct staged_request *const request = (struct staged_request *)record;
    const int error = move_first(&request->stage);
    request->is_under_way = error == MPI_SUCCESS;
    return request->is_under_way ? START_AS_USUAL : error;
}

static void complete(struct record *record, mpi_status *status, bool is_final)
{
    struct staged_request *const request = (struct staged_request *)record;
    (void)status, (void)is_final;
    if (request->is_under_way)
        move_last(&request->stage);
    request->is_under_way = false;
}

static void release(struct record *record)
{
    struct stage *const stage = &((struct staged_request *)record)->stage;
    mpi_Type_free(&stage->type);
    free(stage->memory);
}

/* A request gets its own datatype, since the program may free the one that it gave. */
int stage_begin(struct stage *stage, enum form form, mpi_comm comm)
{
    int error = stage->memory ? MPI_SUCCESS : MPI_ERR_NO_MEM;
    if (error == MPI_SUCCESS && form != PERSISTENT)
        error = move_first(stage);
    if (error == MPI_SUCCESS && form != BLOCKING)
        error = buffer_shift_type(stage->type, 0, &stage->type);
    if (error == MPI_SUCCESS)
        return MPI_SUCCESS;
    free(stage->memory);
    return comm_raise(comm, error);
}

int stage_end(struct stage *stage, enum form form, mpi_comm comm,
              const struct mpi_request_cell *request, int error)
{
    static const struct record_type types[] = {
        {KIND_REQUEST, sizeof(struct staged_request), .free = release, .complete = complete},
        {KIND_REQUEST, sizeof(struct staged_request), .free = release, .complete = complete,
         .persistent = true, .start = start},
    };
    struct staged_request staged = {.stage = *stage, .is_under_way = form == NONBLOCKING};
    if (form == BLOCKING) {
        error = error == MPI_SUCCESS ? move_last(stage) : error;
        free(stage->memory);
    } else if (error != MPI_SUCCESS) {
        release(&staged.record);
    } else if (mpi_layout.abi == ABI_OPEN_MPI &&
               open_mpi_request_is_shared(mpi_request_load(request, 0))) {
        error = move_last(stage);
        release(&staged.record);
    } else if (!record_add(&types[form == PERSISTENT], mpi_request_load(request, 0),
                           &staged.record)) {
        error = comm_raise(comm, MPI_ERR_NO_MEM); /* the memory stays, for the library uses it */
    }
    return error;
}
