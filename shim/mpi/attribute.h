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

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, newest first. */
static inline void call_in_finalize(any_fn delete_function)
{
    int key;
    if (mpi_Comm_create_keyval((any_fn)attribute_stays, delete_function, &key, NULL) != MPI_SUCCESS)
        return;
    mpi_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    mpi_Comm_free_keyval(&key);
}
