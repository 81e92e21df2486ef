#include "calls/mpi.h"
#include "patches/io/support/aio_queue.h"
#include "patches/io/support/ompio_fix.h"
#include "shim/libraries/abi/open_mpi_request.h"

extern const struct fix iwrite_error_crash;

static any_fn original_read, original_write;
static _Atomic(int (*)(struct open_mpi_request **)) original_free;

/* ompio ends a request at its first failed piece, while the system still works on the others. */
static int free_request(struct open_mpi_request **request)
{
    if ((*request)->error != MPI_SUCCESS && fix_engage(&iwrite_error_crash))
        aio_queue_drain((int)(*request)->completion_data);
    return original_free(request);
}

static void give_an_owner(struct ompio_file *file, struct open_mpi_request *request)
{
    if (!ompio_state_for(&iwrite_error_crash, file) || request->kind != OPEN_MPI_FILE_REQUEST ||
        request->on_completion || request->free == free_request)
        return;
    request->owner = file->handle ? file->handle : MPI_FILE_NULL;
    request->completion_data = file->descriptor;
    original_free = request->free;
    request->free = free_request;
}

static ssize_t start_read(struct ompio_file *file, struct ompio_request *request)
{
    give_an_owner(file, (struct open_mpi_request *)request);
    return ((ompio_start *)original_read)(file, request);
}

static ssize_t start_write(struct ompio_file *file, struct ompio_request *request)
{
    give_an_owner(file, (struct open_mpi_request *)request);
    return ((ompio_start *)original_write)(file, request);
}

static int enter_table(struct file_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    ompio_replace(OMPIO_IPREADV, (any_fn)start_read, &original_read);
    ompio_replace(OMPIO_IPWRITEV, (any_fn)start_write, &original_write);
    return error;
}

const struct fix iwrite_error_crash = {
    .id = "iwrite-error-crash",
    .summary = "A non-blocking write or read that the file system refuses crashes the process",
    .cause = "Open MPI looks for the error handler in the request's file, which ompio never sets.",
    .repair = "The request is given its file, so the error goes to that file's handler.",
    .limits = "Releases before 4.1 have the fault too, and are not mended.",
    .calls = "MPI_File_iwrite* MPI_File_iread*",
    .upstream = "https://github.com/open-mpi/ompi/commit/7fc53bee8a",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS(NEED_OMPIO, NEED_RELEASE_BUILD),
    .hooks = HOOKS(ON(File_open, enter_table)),
};
