#include "checks/lifetimes/fatal_errors.h"

#include "shim/catalogue/check.h"
#include "shim/catalogue/lifecycle.h"
#include "shim/libraries/library.h"
#include "shim/support/job.h"
#include "shim/support/log.h"

#include <stdarg.h>
#include <stdio.h>

typedef void comm_handler(struct mpi_comm_cell *comm, int *error, ...);

static mpi_errhandler stand_in;
static bool has_threads;

/* Open MPI's own handler. It takes the name of the call, which its message would otherwise lack. */
static comm_handler *open_mpi_handler;

struct fatal_error {
    mpi_comm comm;
    int code;
    const char *call;
};

static PER_THREAD bool is_deferring;
static PER_THREAD struct fatal_error deferred;

int error_class_of(int error)
{
    int error_class = error;
    mpi_Error_class(error, &error_class);
    return error_class;
}

static void end_job(struct fatal_error error)
{
    if (open_mpi_handler) {
        open_mpi_handler((struct mpi_comm_cell *)&error.comm, &error.code, error.call, NULL);
    } else {
        mpi_Comm_set_errhandler(error.comm, MPI_ERRORS_ARE_FATAL);
        mpi_Comm_call_errhandler(error.comm, error.code);
    }
}

/* With threads, MPICH holds a lock while a handler runs, and most calls would take it again. */
static _Noreturn void end_job_under_lock(int code)
{
    char text[4096] = ""; /* more than any ABI's MPI_MAX_ERROR_STRING */
    int length;
    mpi_Error_string(code, text, &length);
    for (char *rest = text; rest;)
        log_fatal("MPI_ERRORS_ARE_FATAL: %s", strsep(&rest, "\n"));
    fflush(stdout);
    job_fail(error_class_of(code));
}

static void on_error(struct mpi_comm_cell *comm, const int *code, ...)
{
    struct fatal_error error = {mpi_comm_load(comm, 0), *code, NULL};
    if (open_mpi_handler) {
        va_list arguments;
        va_start(arguments, code);
        error.call = va_arg(arguments, const char *);
        va_end(arguments);
    }
    const int error_class = error_class_of(*code);
    if (!is_deferring || (error_class != MPI_ERR_TRUNCATE && error_class != MPI_ERR_IN_STATUS)) {
        if (has_threads && !open_mpi_handler)
            end_job_under_lock(*code);
        end_job(error);
    }
    deferred = error;
    deferred.comm = MPI_COMM_WORLD; /* a request's own may be gone when the call returns */
}

void fatal_errors_defer(void)
{
    is_deferring = true;
}

int fatal_errors_outcome(int returned)
{
    return UNLIKELY(deferred.comm) && returned == MPI_SUCCESS ? deferred.code : returned;
}

void fatal_errors_resume(void)
{
    is_deferring = false;
    if (UNLIKELY(deferred.comm))
        end_job(deferred);
}

static int set_handler(struct error_handler_call *call, const struct step *next)
{
    if (stand_in && call->errhandler == MPI_ERRORS_ARE_FATAL && world_exists())
        call->errhandler = stand_in;
    return pass_on(call, next);
}

/* The library counts references to its own handler too, so it must hand that out itself. */
static int get_handler(struct error_handler_call *call, const struct step *next)
{
    int error = pass_on(call, next);
    if (error != MPI_SUCCESS || !stand_in || mpi_errhandler_load(call->current, 0) != stand_in)
        return error;
    mpi_errhandler reference = stand_in;
    mpi_Errhandler_free(&reference);
    mpi_Comm_set_errhandler(call->comm, MPI_ERRORS_ARE_FATAL);
    error = pass_on(call, next);
    mpi_Comm_set_errhandler(call->comm, stand_in);
    return error;
}

static void stand_in_on(mpi_comm comm)
{
    mpi_errhandler handler;
    if (mpi_Comm_get_errhandler(comm, &handler) != MPI_SUCCESS)
        return;
    if (handler == MPI_ERRORS_ARE_FATAL)
        mpi_Comm_set_errhandler(comm, stand_in);
    mpi_Errhandler_free(&handler);
}

/* Every other communicator inherits from these two. */
static void after_start(void)
{
    stand_in = NULL;
    if (!world_exists() || !lifecycle_is_in_start() ||
        mpi_Comm_create_errhandler((any_fn)on_error, &stand_in) != MPI_SUCCESS)
        return;
    open_mpi_handler = (comm_handler *)library_function(library_of(API_MPI),
                                                        "ompi_mpi_errors_are_fatal_comm_handler");
    int level = MPI_THREAD_MULTIPLE;
    mpi_Query_thread(&level);
    has_threads = level == MPI_THREAD_MULTIPLE;
    stand_in_on(MPI_COMM_WORLD);
    stand_in_on(MPI_COMM_SELF);
}

const struct check fatal_errors_check = {
    .api = API_MPI,
    .after_start = after_start,
    .hooks = HOOKS(ON(Comm_set_errhandler, set_handler), ON(Comm_get_errhandler, get_handler)),
};
