/* For the reproducers of refused writes. RLIMIT_FSIZE stands for a full quota. */
#pragma once

#include "collective.h"

#include <signal.h>
#include <sys/resource.h>

enum { QUOTA = 1 << 16 };

/* Whether the start or the wait returned an error. */
static inline int is_refused(MPI_File file, MPI_Offset offset, int count)
{
    static char data[2 * QUOTA];
    struct rlimit before;
    MPI_Request request;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){QUOTA, before.rlim_max});
    watch_for_hang();
    int error = MPI_File_iwrite_at(file, offset, data, count, MPI_BYTE, &request);
    if (error == MPI_SUCCESS)
        error = MPI_Wait(&request, MPI_STATUS_IGNORE);
    setrlimit(RLIMIT_FSIZE, &before);
    return error != MPI_SUCCESS;
}

static inline MPI_File file_that_returns_errors(void)
{
    signal(SIGXFSZ, SIG_IGN);
    MPI_File file = scratch_file(MPI_COMM_SELF, "refused.tmp");
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    return file;
}

static inline void check_refusals(MPI_File file)
{
    compare(is_refused(file, QUOTA, QUOTA), 1, "a write beyond the quota");
    compare(is_refused(file, 0, 2 * QUOTA), 1, "a write that fills the quota");
    compare(is_refused(file, 0, QUOTA / 4), 0, "a write within the quota");
}
