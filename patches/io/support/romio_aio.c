#include "patches/io/support/romio_aio.h"

#include "shim/libraries/abi/romio.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

const struct fix *romio_aio_goes_on_past_limit, *romio_aio_reports_errors;
const struct fix *_Atomic romio_aio_warns_of_handler;
bool romio_aio_lists_requests;

/* From the library's own dependencies: before glibc 2.34 they are in librt, which we do not link.
 */
static struct {
    __typeof__(&aio_read) read, write;
    __typeof__(&aio_error) error;
    __typeof__(&aio_return) result;
    __typeof__(&aio_suspend) suspend;
} aio;

/* ROMIO has a class for each kind of request, made at its first use. */
static struct request_class {
    atomic_int handle;
    int (*query)(void *state, mpi_status *status);
    int (*release)(void *state);
    any_fn cancel;
    int (*poll)(void *state, mpi_status *status);
    int (*wait)(int count, void **states, double timeout, mpi_status *status);
} classes[16];
static atomic_size_t class_count;

struct transfer {
    struct transfer *prev, *next;
    struct romio_aio *romio; /* unless it is followed, any state of ROMIO's */
    struct request_class class;
    mpi_request request;
    bool is_followed, is_over, has_failed;
};

/* In the table of objects, these would make every wait and test pass through us. */
static struct transfer *transfers_under_way;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Linux moves at most this much in one call. */
static ssize_t most_at_once(void)
{
    return INT32_MAX & ~(sysconf(_SC_PAGESIZE) - 1);
}

/* A short read has met the end of the file. After a short write, the next one tells why. */
static bool goes_on(const struct aiocb *control, ssize_t moved, bool writes)
{
    if (moved <= 0 || (size_t)moved >= control->aio_nbytes)
        return false;
    const struct fix *fix = moved == most_at_once() ? romio_aio_goes_on_past_limit
                            : writes                ? romio_aio_reports_errors
                                                    : NULL;
    return fix && fix_engage(fix);
}

static int advance(struct transfer *transfer)
{
    struct aiocb *const control = transfer->romio->control;
    const int error = aio.error(control);
    if (error == EINPROGRESS)
        return MPI_SUCCESS;
    if (error && romio_aio_reports_errors)
        fix_engage(romio_aio_reports_errors);
    const ssize_t moved = aio.result(control);
    const bool writes = control->aio_lio_opcode & LIO_WRITE; /* glibc notes it there */
    transfer->has_failed = error != 0;
    transfer->romio->bytes += error ? 0 : moved;
    if (goes_on(control, moved, writes)) {
        control->aio_buf = (volatile char *)control->aio_buf + moved;
        control->aio_offset += moved;
        control->aio_nbytes -= (size_t)moved;
        if ((writes ? aio.write : aio.read)(control) == 0)
            return MPI_SUCCESS;
        transfer->has_failed = true;
    }
    transfer->is_over = true;
    return mpi_Grequest_complete(transfer->request);
}

static int poll_transfer(struct transfer *transfer, mpi_status *status)
{
    if (!transfer->is_followed)
        return transfer->class.poll(transfer->romio, status);
    const int host_errno = errno;
    const int error = transfer->is_over ? MPI_SUCCESS : advance(transfer);
    errno = host_errno;
    return error;
}

/* MPICH gives no time-out. */
static int wait_for(struct transfer *transfer, double timeout, mpi_status *status)
{
    if (!transfer->is_followed)
        return transfer->class.wait(1, &(void *){transfer->romio}, timeout, status);
    const int host_errno = errno;
    int error = MPI_SUCCESS;
    while (!transfer->is_over && error == MPI_SUCCESS) {
        const struct aiocb *control = transfer->romio->control;
        aio.suspend(&control, 1, NULL);
        error = advance(transfer);
    }
    errno = host_errno;
    return error;
}

static int wait_for_transfers(int count, struct transfer **transfers, double timeout,
                              mpi_status *status)
{
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && error == MPI_SUCCESS; i++)
        error = wait_for(transfers[i], timeout, status);
    return error;
}

bool romio_aio_poll(mpi_request request, int *error)
{
    struct transfer *transfer;
    mpi_status status;
    int is_complete = 0;
    pthread_mutex_lock(&lock);
    DL_SEARCH_SCALAR(transfers_under_way, transfer, request, request);
    pthread_mutex_unlock(&lock);
    if (!transfer || transfer->is_over ||
        (!transfer->is_followed &&
         (mpi_Request_get_status(request, &is_complete, &status) != MPI_SUCCESS || is_complete)))
        return false;
    *error = poll_transfer(transfer, &status);
    return true;
}

static int query(struct transfer *transfer, mpi_status *status)
{
    const int error = transfer->class.query(transfer->romio, status);
    if (transfer->has_failed && romio_aio_warns_of_handler)
        fix_engage(romio_aio_warns_of_handler);
    return transfer->has_failed ? MPI_ERR_IO : error;
}

static int release(struct transfer *transfer)
{
    const int error = transfer->class.release(transfer->romio);
    pthread_mutex_lock(&lock);
    DL_DELETE(transfers_under_way, transfer);
    pthread_mutex_unlock(&lock);
    free(transfer);
    return error;
}

static const struct request_class *class_of(int handle)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (classes[i].handle == handle)
            return &classes[i];
    return NULL;
}

static int note_class(struct request_class_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    const size_t index =
        error == MPI_SUCCESS && !class_of(*call->new_class) ? class_count++ : COUNT_OF(classes);
    if (index < COUNT_OF(classes)) {
        classes[index].query = (__typeof__(classes->query))call->query;
        classes[index].release = (__typeof__(classes->release))call->release;
        classes[index].cancel = call->cancel;
        classes[index].poll = (__typeof__(classes->poll))call->poll;
        classes[index].wait = (__typeof__(classes->wait))call->wait;
        classes[index].handle = *call->new_class;
    }
    return error;
}

int romio_aio_follow(struct request_class_call *call, const struct step *next)
{
    if (!object_holds(&library_of(API_MPI)->object, (uintptr_t)call->caller))
        return pass_on(call, next);
    if (call->symbol->function == CALL_X_Grequest_class_create)
        return note_class(call, next);
    const struct request_class *class = class_of(call->request_class);
    const struct romio_aio *state = call->state;
    const bool follows = class && romio_state_is_aio(state) &&
                         (romio_aio_reports_errors || (romio_aio_goes_on_past_limit &&
                                                       state->control->aio_nbytes > INT32_MAX / 2));
    struct transfer *const transfer =
        follows || (class && class->poll && class->wait && romio_aio_lists_requests)
            ? calloc(1, sizeof *transfer)
            : NULL;
    if (!transfer)
        return pass_on(call, next);
    transfer->romio = call->state;
    transfer->class = *class;
    transfer->is_followed = follows;
    const int error =
        mpi_X_Grequest_start((any_fn)query, (any_fn)release, class->cancel, (any_fn)poll_transfer,
                             (any_fn)wait_for_transfers, transfer, &transfer->request);
    if (error != MPI_SUCCESS) {
        free(transfer);
        return error;
    }
    pthread_mutex_lock(&lock);
    DL_PREPEND(transfers_under_way, transfer);
    pthread_mutex_unlock(&lock);
    mpi_request_store(call->request, 0, transfer->request);
    return MPI_SUCCESS;
}

const char *romio_aio_prepare(const struct library *library)
{
    if (mpi_layout.abi != ABI_MPICH)
        return "this fix works only in MPICH's own ABI";
    search_list within = library->search_list;
    aio.read = (__typeof__(aio.read))search_list_find(within, "aio_read", "");
    aio.write = (__typeof__(aio.write))search_list_find(within, "aio_write", "");
    aio.error = (__typeof__(aio.error))search_list_find(within, "aio_error", "");
    aio.result = (__typeof__(aio.result))search_list_find(within, "aio_return", "");
    aio.suspend = (__typeof__(aio.suspend))search_list_find(within, "aio_suspend", "");
    return aio.read && aio.write && aio.error && aio.result && aio.suspend
               ? NULL
               : "the library has no asynchronous I/O";
}
