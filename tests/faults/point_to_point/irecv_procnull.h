#pragma once

#include "expect.h"

static inline void receive_from_nobody(MPI_Comm comm, int ways)
{
    for (int way = 0; way < ways; way++) {
        int value = 0, count = -1, flag;
        MPI_Request request;
        MPI_Status status = {.MPI_SOURCE = 77, .MPI_TAG = 77};
        MPI_Irecv(&value, 1, MPI_INT, MPI_PROC_NULL, 5, comm, &request);
        if (way == 0)
            MPI_Wait(&request, &status);
        else if (way == 1)
            MPI_Waitall(1, &request, &status);
        else if (way == 2)
            MPI_Waitany(1, &request, &flag, &status);
        else
            MPI_Test(&request, &flag, &status);
        MPI_Get_count(&status, MPI_INT, &count);
        expect("the source", status.MPI_SOURCE, MPI_PROC_NULL);
        expect("the tag", status.MPI_TAG, MPI_ANY_TAG);
        expect("the count", count, 0);
    }
}
