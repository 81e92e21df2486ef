#include "patches/support/mpich_parameter.h"

#include "calls/mpi.h"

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

/* MPI_T stays open: closing it would free the table of variables, which MPICH 4.0 never refills. */
void mpich_parameter_open(struct mpich_parameter *parameter, const char *name)
{
    int provided, index, count;
    void *handle;
    if (!parameter->handle && mpi_T_init_thread(MPI_THREAD_MULTIPLE, &provided) == MPI_SUCCESS &&
        mpi_T_cvar_get_index(name, &index) == MPI_SUCCESS &&
        mpi_T_cvar_handle_alloc(index, NULL, &handle, &count) == MPI_SUCCESS &&
        mpi_T_cvar_read(handle, &parameter->given) == MPI_SUCCESS)
        parameter->handle = handle;
}

void mpich_parameter_write(const struct mpich_parameter *parameter, int value)
{
    if (parameter->handle)
        mpi_T_cvar_write(parameter->handle, &value);
}

bool mpich_has_threads(void)
{
    int level = MPI_THREAD_MULTIPLE;
    if (world_exists())
        mpi_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE;
}
