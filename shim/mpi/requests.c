#include "shim/mpi/requests.h"

#include "shim/catalogue/service.h"
#include "shim/support/scratch.h"

int request_count(const struct request_call *call)
{
    switch (call->symbol->function) {
    case CALL_Request_get_status:
        return 1;
    case CALL_Start:
    case CALL_Wait:
    case CALL_Test:
    case CALL_Cancel:
    case CALL_Request_free:
        return call->requests != NULL;
    default:
        return call->requests || call->inspected ? call->count : 0;
    }
}

static struct record *first_record(const struct mpi_request_cell *cells, int index)
{
    return record_next(KIND_REQUEST, mpi_request_load(cells, (size_t)index), NULL);
}

/* Take the call's records out of sight, since another thread may be given a handle again as soon as
 * the library frees it. Returns them as a list. */
static struct record *take_records(const struct mpi_request_cell *cells, int count)
{
    struct record *taken = NULL;
    for (int i = 0; i < count; i++)
        for (struct record *record; (record = first_record(cells, i));) {
            const void *handle = mpi_request_load(cells, (size_t)i);
            if (!atomic_compare_exchange_strong(&record->handle, &handle, record))
                continue;
            record->request = (mpi_request)handle;
            record->index = i;
            record->next_in_call = taken;
            taken = record;
        }
    return taken;
}

/* Open MPI gives a buffered send a new handle if its last message is still under way. */
static int start_and_follow(struct request_call *call, const struct step *next)
{
    struct record *taken = take_records(call->requests, 1);
    const int error = pass_on(call, next);
    mpi_request now = mpi_request_load(call->requests, 0);
    for (struct record *record; (record = taken);) {
        taken = record->next_in_call;
        if (now == record->request) {
            record->handle = now;
        } else if (record_add(record->type, now, record)) {
            request_records--;
            record->handle = NULL;
        } else {
            record_drop(record);
        }
    }
    return error;
}

static int start_each(const struct request_call *call, const struct step *next, int count)
{
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && error == MPI_SUCCESS; i++) {
        struct request_call one = *call;
        one.requests =
            (struct mpi_request_cell *)((char *)call->requests + (size_t)i * mpi_handle_size());
        one.count = 1;
        error = START_AS_USUAL;
        for (struct record *record = first_record(one.requests, 0); record;
             record = record_next(KIND_REQUEST, record->handle, record))
            if (record->type->start && error == START_AS_USUAL)
                error = record->type->start(record);
        if (error == START_AS_USUAL)
            error =
                mpi_layout.abi == ABI_OPEN_MPI ? start_and_follow(&one, next) : pass_on(&one, next);
    }
    return error;
}

static int free_request(struct request_call *call, const struct step *next)
{
    struct record *taken = take_records(call->requests, 1);
    const int error = pass_on(call, next);
    for (struct record *record; (record = taken);) {
        taken = record->next_in_call;
        if (error == MPI_SUCCESS)
            record_drop(record);
        else
            record->handle = record->request;
    }
    return error;
}

/* Which status of a successful call is that of the request at `index`; -1 if it is not complete. */
static int status_place(const struct request_call *call, int index)
{
    if (call->symbol->function == CALL_Cancel || (call->flag && !*call->flag))
        return -1;
    if (call->index)
        return *call->index == index ? 0 : -1;
    for (int i = 0; call->outcount && i < *call->outcount; i++)
        if (call->indices[i] == index)
            return i;
    return call->outcount ? -1 : index;
}

/* `cells` are the requests as the library has left them. */
static void settle(const struct request_call *call, int error, const struct mpi_request_cell *cells,
                   struct record *record)
{
    const struct record_type *type = record->type;
    const int place = error == MPI_SUCCESS ? status_place(call, record->index) : -1;
    const bool is_over =
        call->requests &&
        (place >= 0 || mpi_request_load(cells, (size_t)record->index) == MPI_REQUEST_NULL);
    const bool has_status = place >= 0 && call->status != MPI_STATUS_IGNORE;
    if ((is_over || place >= 0) && type->complete)
        type->complete(record, has_status ? mpi_status_at(call->status, (size_t)place) : NULL,
                       is_over);
    if (is_over && !type->persistent)
        record_drop(record);
    else
        record->handle = record->request;
}

static int complete(struct request_call *call, const struct step *next,
                    struct mpi_request_cell *cells, int count)
{
    struct record *taken = take_records(cells, count);
    for (struct record *record = taken; record; record = record->next_in_call)
        if (record->type->stand_in)
            mpi_request_store(cells, (size_t)record->index, record->type->stand_in(record));
    if (call->symbol->function == CALL_Request_get_status)
        call->request = mpi_request_load(cells, 0);
    const int error = pass_on(call, next);
    for (struct record *record; (record = taken);) {
        const struct record was = {
            .type = record->type, .request = record->request, .index = record->index};
        taken = record->next_in_call;
        settle(call, error, cells, record);
        if (was.type->stand_in)
            mpi_request_store(cells, (size_t)was.index, was.request);
    }
    return error;
}

/* The MPI_Request_get_status calls leave their requests as they are, so they get a copy. */
static int inspect(const struct request_call *call, const struct step *next, int count)
{
    const size_t size = (size_t)count * mpi_handle_size();
    struct mpi_request_cell *const cells = scratch_take(size);
    struct request_call copy = *call;
    if (!cells)
        return pass_on(&copy, next);
    copy.inspected =
        memcpy(cells, call->inspected ? (const void *)call->inspected : &call->request, size);
    const int error = complete(&copy, next, cells, count);
    scratch_give_back(cells);
    return error;
}

static int follow(struct request_call *call, const struct step *next)
{
    const int count = request_records ? request_count(call) : 0;
    if (count <= 0)
        return pass_on(call, next);
    switch (call->symbol->function) {
    case CALL_Start:
    case CALL_Startall:
        return start_each(call, next, count);
    case CALL_Request_free:
        return free_request(call, next);
    default:
        return call->requests ? complete(call, next, call->requests, count)
                              : inspect(call, next, count);
    }
}

const struct service requests_service = {
    .arming = &requests_arming,
    .hooks = HOOKS(ON_FAMILY(request, follow)),
};
