/* A stand-in for the library's communication calls, preloaded behind mpimend. It does nothing, so
 * that one job can make hundreds of calls that would crash or hang. Handles and the checks' own
 * calls still reach the real library. */
#define _GNU_SOURCE
#include <dlfcn.h>

/* This makes it a profiler that goes on by dlsym, and so one that mpimend's hooks run before. */
int MPI_Finalize(void)
{
    return ((int (*)(void))dlsym(RTLD_NEXT, "MPI_Finalize"))();
}

// clang-format off
#define SINK(name) int name(void) { return 0; }
#define SIZES(name) SINK(MPI_##name) SINK(MPI_##name##_c)
#define FORMS(name, nonblocking) SIZES(name) SIZES(nonblocking) SIZES(name##_init) SINK(MPIX_##name##_init)

FORMS(Barrier, Ibarrier) FORMS(Bcast, Ibcast)
FORMS(Gather, Igather) FORMS(Gatherv, Igatherv) FORMS(Scatter, Iscatter) FORMS(Scatterv, Iscatterv)
FORMS(Allgather, Iallgather) FORMS(Allgatherv, Iallgatherv)
FORMS(Alltoall, Ialltoall) FORMS(Alltoallv, Ialltoallv) FORMS(Alltoallw, Ialltoallw)
FORMS(Neighbor_allgather, Ineighbor_allgather) FORMS(Neighbor_allgatherv, Ineighbor_allgatherv)
FORMS(Neighbor_alltoall, Ineighbor_alltoall) FORMS(Neighbor_alltoallv, Ineighbor_alltoallv)
FORMS(Neighbor_alltoallw, Ineighbor_alltoallw)
FORMS(Reduce, Ireduce) FORMS(Allreduce, Iallreduce) FORMS(Scan, Iscan) FORMS(Exscan, Iexscan)
FORMS(Reduce_scatter, Ireduce_scatter) FORMS(Reduce_scatter_block, Ireduce_scatter_block)
SIZES(Reduce_local)
FORMS(Send, Isend) FORMS(Ssend, Issend) FORMS(Bsend, Ibsend) FORMS(Rsend, Irsend) FORMS(Recv, Irecv)
FORMS(Sendrecv, Isendrecv) FORMS(Sendrecv_replace, Isendrecv_replace)
SIZES(Put) SIZES(Get) SIZES(Accumulate) SIZES(Get_accumulate) SIZES(Fetch_and_op) SIZES(Compare_and_swap)
SIZES(Win_fence) SIZES(Win_post) SIZES(Win_start) SIZES(Win_complete) SIZES(Win_wait) SIZES(Win_lock)
SIZES(Win_unlock) SIZES(Win_lock_all) SIZES(Win_unlock_all) SIZES(Win_flush) SIZES(Win_flush_all)
#ifdef FOR_one_sided
SIZES(Type_create_hvector) SIZES(Type_vector) SIZES(Type_dup) SIZES(Type_indexed) SIZES(Type_create_struct)
SIZES(Type_create_subarray) SIZES(Test) SIZES(Waitall) SIZES(Iprobe)
#endif
