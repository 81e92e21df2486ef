/* MPI 4.0's MPI_Isendrecv, where the headers are older too: its reproducers then find it in the
 * preload or not at all. */
#pragma once

#include "expect.h"

#include <stdlib.h>

#if MPI_VERSION < 4
#pragma weak MPI_Isendrecv
#pragma weak MPI_Isendrecv_replace
int MPI_Isendrecv(const void *, int, MPI_Datatype, int, int, void *, int, MPI_Datatype, int, int,
                  MPI_Comm, MPI_Request *);
int MPI_Isendrecv_replace(void *, int, MPI_Datatype, int, int, int, int, MPI_Comm, MPI_Request *);
#endif

static inline int start_with_isendrecv(int *argc, char ***argv)
{
#if MPI_VERSION < 4
    if (!MPI_Isendrecv) {
        puts("SETUP it needs MPI 4.0");
        exit(2);
    }
#endif
    return start(argc, argv);
}

/* Large enough for a rendezvous. */
enum { EXCHANGED = 100000 };

static inline void fill(int ints[2 * EXCHANGED], int rank)
{
    for (int i = 0; i < 2 * EXCHANGED; i++)
        ints[i] = 2 * i + rank;
}
