#include "patches/collective/mpich_parameter.h"

#include "calls/mpi.h"

#include <pthread.h>
#include <unistd.h>

bool mpich_parameter_is_set(const char *part)
{
    for (char *const *entry = environ; entry && *entry; entry++) {
        const bool is_mpichs = !strncmp(*entry, "MPIR_", 5) || !strncmp(*entry, "MPICH_", 6);
        if (is_mpichs && memmem(*entry, strcspn(*entry, "="), part, strlen(part)))
            return true;
    }
    return false;
}

/* It stays open: closing it would free the table of variables, which MPICH 4.0 never refills. */
static void open_tool_interface(void)
{
    int provided;
    mpi_T_init_thread(MPI_THREAD_MULTIPLE, &provided);
}

bool mpich_parameter_swap(const char *name, int *value)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_tool_interface);
    const int wanted = *value;
    int index, count;
    void *handle;
    if (mpi_T_cvar_get_index(name, &index) != MPI_SUCCESS ||
        mpi_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS)
        return false;
    const bool done = mpi_T_cvar_read(handle, value) == MPI_SUCCESS &&
                      mpi_T_cvar_write(handle, &wanted) == MPI_SUCCESS;
    mpi_T_cvar_handle_free(&handle);
    return done;
}
