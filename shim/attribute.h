#pragma once

#include "calls/mpi.h"

/* An attribute's copy function that copies nothing. */
static inline int attribute_stays(void *handle, int keyval, void *state, void *value, void *copy,
                                  int *copied)
{
    (void)handle, (void)keyval, (void)state, (void)value, (void)copy;
    *copied = 0;
    return MPI_SUCCESS;
}
