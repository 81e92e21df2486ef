#include "patches/support/mpich_parameter.h"

#include "calls/mpi.h"

#include <stdio.h>
#include <stdlib.h>

const char *mpich_parameter_text(const char *name)
{
    static const char prefixes[][12] = {"MPIR_CVAR_", "MPIR_PARAM_", "MPICH_"}; /* the first wins */
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        char variable[96];
        snprintf(variable, sizeof variable, "%s%s", prefixes[i], name);
        const char *text = getenv(variable);
        if (text)
            return *text && strcmp(text, "auto") != 0 ? text : NULL;
    }
    return NULL;
}

/* MPI_T stays open: closing it would free the table of variables, which MPICH 4.0 never refills. */
static void *open_handle(const char *name, int *count)
{
    int provided, index;
    void *handle;
    return mpi_T_init_thread(MPI_THREAD_MULTIPLE, &provided) == MPI_SUCCESS &&
                   mpi_T_cvar_get_index(name, &index) == MPI_SUCCESS &&
                   mpi_T_cvar_handle_alloc(index, NULL, &handle, count) == MPI_SUCCESS
               ? handle
               : NULL;
}

void mpich_parameter_open(struct mpich_parameter *parameter, const char *name)
{
    void *const handle = parameter->handle ? NULL : open_handle(name, &(int){0});
    if (handle && mpi_T_cvar_read(handle, &parameter->given) == MPI_SUCCESS)
        parameter->handle = handle;
}

bool mpich_parameter_is_empty(const char *name)
{
    int length, text[256];
    void *handle = open_handle(name, &length);
    if (!handle)
        return false;
    const bool is_empty = (size_t)length <= sizeof text &&
                          mpi_T_cvar_read(handle, text) == MPI_SUCCESS &&
                          *(const char *)text == '\0';
    mpi_T_cvar_handle_free(&handle);
    return is_empty;
}

int mpich_parameter_read(const struct mpich_parameter *parameter)
{
    int value = parameter->given;
    if (parameter->handle)
        mpi_T_cvar_read(parameter->handle, &value);
    return value;
}

void mpich_parameter_write(const struct mpich_parameter *parameter, int value)
{
    if (parameter->handle)
        mpi_T_cvar_write(parameter->handle, &value);
}

bool mpich_job_is_on_one_host(void)
{
    const char *all = getenv("PMI_SIZE"), *here = getenv("MPI_LOCALNRANKS");
    return all && here && strcmp(all, here) == 0;
}

bool mpich_has_threads(void)
{
    int level = MPI_THREAD_MULTIPLE;
    if (world_exists())
        mpi_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE;
}
