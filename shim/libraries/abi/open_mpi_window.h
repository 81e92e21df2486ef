/* Open MPI's osc components name each window after themselves, as in "rdma window 3". */
#pragma once

#include "functions/mpi.h"

/* False too for a window that the program has renamed. */
static inline bool window_is_of(mpi_win window, const char *component)
{
    char name[128] = "";
    int length;
    if (window != MPI_WIN_NULL)
        mpi_Win_get_name(window, name, &length);
    const size_t end = strlen(component);
    return strncmp(name, component, end) == 0 && strncmp(name + end, " window ", 8) == 0;
}
