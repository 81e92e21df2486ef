/* A profiler that counts calls. It goes on by PMPI_, or by the name that NEXT_PREFIX begins, looked
 * up in NEXT_SCOPE. It also counts functions that only a fix would call here. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#ifdef NEXT_PREFIX
#define NEXT(name) ((__typeof__(&MPI_##name))dlsym(NEXT_SCOPE, NEXT_PREFIX #name))
#else
#define NEXT(name) PMPI_##name
#endif

static int reduces, in_place, barriers, foreign;

int MPI_Reduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               int root, MPI_Comm comm)
{
    reduces++;
    in_place += sendbuf == MPI_IN_PLACE;
    return NEXT(Reduce)(sendbuf, recvbuf, count, datatype, op, root, comm);
}

int MPI_Barrier(MPI_Comm comm)
{
    barriers++;
    return NEXT(Barrier)(comm);
}

int MPI_Comm_test_inter(MPI_Comm comm, int *flag)
{
    foreign++;
    return NEXT(Comm_test_inter)(comm, flag);
}

int MPI_Type_size_x(MPI_Datatype datatype, MPI_Count *size)
{
    foreign++;
    return NEXT(Type_size_x)(datatype, size);
}

int MPI_Finalize(void)
{
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1)
        printf("profile: reduces=%d barriers=%d foreign=%d in_place=%d\n", reduces, barriers,
               foreign, in_place);
    return NEXT(Finalize)();
}
