/* Open MPI's osc components name each window after themselves, as in "rdma window 3". */
#pragma once

#include "functions/mpi.h"

struct window_name {
    char text[128];
};

static inline struct window_name window_name(mpi_win window)
{
    struct window_name name = {""};
    int length;
    if (window != MPI_WIN_NULL)
        mpi_Win_get_name(window, name.text, &length);
    return name;
}

/* False too for a window that the program has renamed. */
static inline bool window_is_of(mpi_win window, const char *component)
{
    const struct window_name name = window_name(window);
    const size_t end = strlen(component);
    return strncmp(name.text, component, end) == 0 && strncmp(name.text + end, " window ", 8) == 0;
}

/* osc/sm gives no name. */
static inline bool window_is_renamed(mpi_win window)
{
    const struct window_name name = window_name(window);
    return name.text[0] && !strstr(name.text, " window ");
}

/* For a repair that does no harm with any other component. */
static inline bool window_may_be_of(mpi_win window, const char *component)
{
    return window_is_of(window, component) || window_is_renamed(window);
}
