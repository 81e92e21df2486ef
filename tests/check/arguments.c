/* Each rule for arguments, in each form of the calls that it applies to, beside calls that only
 * look wrong. Runs on three ranks, over sink.c. */
#include "fixture.h"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#if MPI_VERSION >= 4
#define MPI_4(...) __VA_ARGS__
#define INIT(finding, name, ...) CALL(finding, MPI_##name##_init, __VA_ARGS__)
#else
#define MPI_4(...) (void)0
#define INIT(finding, name, ...) CALL(finding, MPIX_##name##_init, __VA_ARGS__)
#endif

/* The three forms with int counts, and with the large-count ones too. */
#define FORMS(finding, name, iname, ...)                                                        \
    (CALL(finding, MPI_##name, __VA_ARGS__), CALL(finding, MPI_##iname, __VA_ARGS__, &request), \
     INIT(finding, name, __VA_ARGS__, MPI_INFO_NULL, &request))
#define LARGE_FORMS(finding, name, iname, ...)                   \
    MPI_4(CALL(finding, MPI_##name##_c, __VA_ARGS__),            \
          CALL(finding, MPI_##iname##_c, __VA_ARGS__, &request), \
          CALL(finding, MPI_##name##_init_c, __VA_ARGS__, MPI_INFO_NULL, &request))
#define ALL_FORMS(...) (FORMS(__VA_ARGS__), LARGE_FORMS(__VA_ARGS__))
#define REQUEST_FORMS(finding, name, iname, ...)                  \
    (CALL(finding, MPI_##iname, __VA_ARGS__, &request),           \
     CALL(finding, MPI_##name##_init, __VA_ARGS__, &request),     \
     MPI_4(CALL(finding, MPI_##iname##_c, __VA_ARGS__, &request), \
           CALL(finding, MPI_##name##_init_c, __VA_ARGS__, &request)))
#define SEND_FORMS(finding, name, ...)                     \
    (CALL(finding, MPI_##name, ARGUMENTS_OF(__VA_ARGS__)), \
     REQUEST_FORMS(finding, name, __VA_ARGS__))
#define ARGUMENTS_OF(iname, ...) __VA_ARGS__
#define RECEIVE_FORMS(finding, ...)                           \
    (CALL(finding, MPI_Recv, __VA_ARGS__, MPI_STATUS_IGNORE), \
     REQUEST_FORMS(finding, Recv, Irecv, __VA_ARGS__))

#define NONE NULL
#define IF(condition, finding) ((condition) ? (finding) : NONE)
#define PLACE MPI_IN_PLACE
#define INT MPI_INT
#define NO_TYPE MPI_DATATYPE_NULL

static MPI_Request request;
static int a[64], b[64];
static const int ones[] = {1, 1, 1}, steps[] = {0, 1, 2}, bytes[] = {0, 4, 8};
static const MPI_Aint offsets[] = {0, 4, 8};
static MPI_Datatype ints[3], every_other;

static void in_place_off_root(void)
{
    const char *send = IF(rank != 1, "in-place-off-root sendbuf");
    const char *receive = IF(rank != 1, "in-place-off-root recvbuf");
    ALL_FORMS(send, Reduce, Ireduce, PLACE, b, 1, INT, MPI_SUM, 1, WORLD);
    ALL_FORMS(send, Gather, Igather, PLACE, 1, INT, b, 1, INT, 1, WORLD);
    FORMS(send, Gatherv, Igatherv, PLACE, 1, INT, b, ones, steps, INT, 1, WORLD);
    ALL_FORMS(receive, Scatter, Iscatter, a, 1, INT, PLACE, 1, INT, 1, WORLD);
    FORMS(receive, Scatterv, Iscatterv, a, ones, steps, INT, PLACE, 1, INT, 1, WORLD);
}

static void in_place_wrong_buffer(void)
{
    const char *send = "in-place-wrong-buffer sendbuf", *receive = "in-place-wrong-buffer recvbuf";
    ALL_FORMS("in-place-wrong-buffer buffer", Bcast, Ibcast, PLACE, 1, INT, 0, WORLD);
    ALL_FORMS(IF(rank == 0, receive), Reduce, Ireduce, a, PLACE, 1, INT, MPI_SUM, 0, WORLD);
    ALL_FORMS(IF(rank == 0, receive), Gather, Igather, a, 1, INT, PLACE, 1, INT, 0, WORLD);
    FORMS(IF(rank == 0, receive), Gatherv, Igatherv, a, 1, INT, PLACE, ones, steps, INT, 0, WORLD);
    ALL_FORMS(IF(rank == 0, send), Scatter, Iscatter, PLACE, 1, INT, b, 1, INT, 0, WORLD);
    FORMS(IF(rank == 0, send), Scatterv, Iscatterv, PLACE, ones, steps, INT, b, 1, INT, 0, WORLD);
    ALL_FORMS(receive, Allgather, Iallgather, a, 1, INT, PLACE, 1, INT, WORLD);
    FORMS(receive, Allgatherv, Iallgatherv, a, 1, INT, PLACE, ones, steps, INT, WORLD);
    ALL_FORMS(receive, Alltoall, Ialltoall, a, 1, INT, PLACE, 1, INT, WORLD);
    FORMS(receive, Alltoallv, Ialltoallv, a, ones, steps, INT, PLACE, ones, steps, INT, WORLD);
    FORMS(receive, Alltoallw, Ialltoallw, a, ones, bytes, ints, PLACE, ones, bytes, ints, WORLD);
    ALL_FORMS(receive, Allreduce, Iallreduce, a, PLACE, 1, INT, MPI_SUM, WORLD);
    ALL_FORMS(receive, Scan, Iscan, a, PLACE, 1, INT, MPI_SUM, WORLD);
    ALL_FORMS(IF(rank > 0, receive), Exscan, Iexscan, a, PLACE, 1, INT, MPI_SUM, WORLD);
    FORMS(receive, Reduce_scatter, Ireduce_scatter, a, PLACE, ones, INT, MPI_SUM, WORLD);
    ALL_FORMS(receive, Reduce_scatter_block, Ireduce_scatter_block, a, PLACE, 1, INT, MPI_SUM,
              WORLD);
    CALL(send, MPI_Reduce_local, PLACE, b, 1, INT, MPI_SUM);
    ALL_FORMS(send, Neighbor_allgather, Ineighbor_allgather, PLACE, 1, INT, b, 1, INT, line);
    FORMS(send, Neighbor_allgatherv, Ineighbor_allgatherv, PLACE, 1, INT, b, ones, steps, INT,
          line);
    ALL_FORMS(send, Neighbor_alltoall, Ineighbor_alltoall, PLACE, 1, INT, b, 1, INT, line);
    FORMS(send, Neighbor_alltoallv, Ineighbor_alltoallv, PLACE, ones, steps, INT, b, ones, steps,
          INT, line);
    FORMS(send, Neighbor_alltoallw, Ineighbor_alltoallw, PLACE, ones, offsets, ints, b, ones,
          offsets, ints, line);
    SEND_FORMS("in-place-wrong-buffer buf", Send, Isend, PLACE, 1, INT, 0, 0, WORLD);
}

static void in_place_on_intercommunicator(void)
{
    const char *send = "in-place-intercomm sendbuf", *receive = "in-place-intercomm recvbuf";
    const int root = inter_root();
    ALL_FORMS(IF(rank == 0, send), Reduce, Ireduce, PLACE, b, 1, INT, MPI_SUM, root, inter);
    ALL_FORMS(IF(rank == 0, send), Gather, Igather, PLACE, 1, INT, b, 1, INT, root, inter);
    ALL_FORMS(IF(rank == 0, receive), Scatter, Iscatter, a, 1, INT, PLACE, 1, INT, root, inter);
    ALL_FORMS(send, Allreduce, Iallreduce, PLACE, b, 1, INT, MPI_SUM, inter);
    ALL_FORMS(send, Allgather, Iallgather, PLACE, 1, INT, b, 1, INT, inter);
    FORMS(send, Alltoallv, Ialltoallv, PLACE, ones, steps, INT, b, ones, steps, INT, inter);
    FORMS(send, Reduce_scatter, Ireduce_scatter, PLACE, b, ones, INT, MPI_SUM, inter);
}

static void overlaps(void)
{
    const char *overlap = "buffers-overlap sendbuf";
    const int even[] = {0, 2, 4}, odd[] = {1, 3, 5}, clashing[] = {1, 2, 5};
    ALL_FORMS(overlap, Allreduce, Iallreduce, a, a + 3, 4, INT, MPI_SUM, WORLD);
    ALL_FORMS(NONE, Allreduce, Iallreduce, a, a + 4, 4, INT, MPI_SUM, WORLD);
    FORMS(NONE, Allreduce, Iallreduce, a, a, 0, INT, MPI_SUM, WORLD);
    FORMS(IF(rank == 2, overlap), Reduce, Ireduce, a, a, 1, INT, MPI_SUM, 2, WORLD);
    FORMS(IF(rank > 0, overlap), Exscan, Iexscan, a, a, 1, INT, MPI_SUM, WORLD);
    FORMS(overlap, Reduce_scatter, Ireduce_scatter, a, a + 2, ones, INT, MPI_SUM, WORLD);
    FORMS(overlap, Reduce_scatter_block, Ireduce_scatter_block, a, a + 2, 1, INT, MPI_SUM, WORLD);
    ALL_FORMS(overlap, Allgather, Iallgather, a + rank, 1, INT, a, 1, INT, WORLD);
    FORMS(NONE, Allgather, Iallgather, a + 3, 1, INT, a, 1, INT, WORLD);
    FORMS(IF(rank == 0, overlap), Gatherv, Igatherv, a + 2, 1, INT, a, ones, even, INT, 0, WORLD);
    FORMS(NONE, Gatherv, Igatherv, a + 1, 1, INT, a, ones, even, INT, 0, WORLD);
    FORMS(NONE, Alltoallv, Ialltoallv, a, ones, even, INT, a, ones, odd, INT, WORLD);
    FORMS(overlap, Alltoallv, Ialltoallv, a, ones, even, INT, a, ones, clashing, INT, WORLD);
    FORMS(overlap, Alltoallw, Ialltoallw, a, ones, bytes, ints, a + 2, ones, bytes, ints, WORLD);
    /* Only the middle rank touches both its second block to send and its first to receive. */
    FORMS(IF(rank == 1, overlap), Neighbor_alltoall, Ineighbor_alltoall, a, 1, INT, a + 1, 1, INT,
          line);

    MPI_Status status;
    CALL(overlap, MPI_Sendrecv, a, 2, INT, 0, 0, a + 1, 2, INT, 0, 0, WORLD, &status);
    MPI_4(CALL(overlap, MPI_Isendrecv_c, a, 2, INT, 0, 0, a + 1, 2, INT, 0, 0, WORLD, &request));
    CALL(NONE, MPI_Sendrecv, a, 2, INT, MPI_PROC_NULL, 0, a, 2, INT, 0, 0, WORLD, &status);
    CALL(NONE, MPI_Sendrecv, a, 1, every_other, 0, 0, a + 1, 1, every_other, 0, 0, WORLD, &status);
    CALL(overlap, MPI_Sendrecv, a, 1, every_other, 0, 0, a, 1, every_other, 0, 0, WORLD, &status);

    /* As large as its extent, and yet with a gap. */
    MPI_Datatype twice;
    MPI_Type_create_indexed_block(3, 1, (int[]){0, 0, 2}, INT, &twice);
    MPI_Type_commit(&twice);
    CALL(NONE, MPI_Sendrecv, a, 1, twice, 0, 0, a + 1, 1, INT, 0, 0, WORLD, &status);
    MPI_Type_free(&twice);
}

static void null_buffers(void)
{
    const char *send = "buffer-null sendbuf", *receive = "buffer-null recvbuf";
    ALL_FORMS("buffer-null buffer", Bcast, Ibcast, NULL, 1, INT, 0, WORLD);
    ALL_FORMS(send, Reduce, Ireduce, NULL, b, 1, INT, MPI_SUM, 0, WORLD);
    FORMS(IF(rank == 0, receive), Reduce, Ireduce, a, NULL, 1, INT, MPI_SUM, 0, WORLD);
    FORMS(receive, Allreduce, Iallreduce, PLACE, NULL, 1, INT, MPI_SUM, WORLD);
    FORMS(IF(rank == 1, receive), Reduce_scatter, Ireduce_scatter, a, NULL, ((int[]){0, 1, 0}), INT,
          MPI_SUM, WORLD);
    FORMS(IF(rank == 0, send), Scatterv, Iscatterv, NULL, ones, steps, INT, b, 1, INT, 0, WORLD);
    FORMS(NONE, Allgather, Iallgather, NULL, 0, INT, NULL, 0, INT, WORLD);
    SEND_FORMS("buffer-null buf", Ssend, Issend, NULL, 1, INT, 0, 0, WORLD);
    SEND_FORMS(NONE, Send, Isend, NULL, 1, INT, MPI_PROC_NULL, 0, WORLD);
    RECEIVE_FORMS("buffer-null buf", NULL, 1, INT, 0, 0, WORLD);

    MPI_Aint addresses[2], others[2];
    MPI_Datatype absolute, empty;
    for (int i = 0; i < 2; i++) {
        MPI_Get_address(a + i, addresses + i);
        MPI_Get_address(b + i, others + i);
    }
    MPI_Type_create_hindexed(2, ones, addresses, INT, &absolute);
    MPI_Type_contiguous(0, INT, &empty);
    MPI_Type_commit(&absolute);
    MPI_Type_commit(&empty);
    FORMS(NONE, Bcast, Ibcast, MPI_BOTTOM, 1, absolute, 0, WORLD);
    FORMS(NONE, Bcast, Ibcast, NULL, 5, empty, 0, WORLD);
    FORMS(NONE, Neighbor_alltoallw, Ineighbor_alltoallw, MPI_BOTTOM, ones, addresses, ints,
          MPI_BOTTOM, ones, others, ints, line);
    MPI_Type_free(&absolute);
    MPI_Type_free(&empty);
}

static void counts(void)
{
    const int bad[] = {1, -1, 1};
    ALL_FORMS("count-negative count", Bcast, Ibcast, a, -1, INT, 0, WORLD);
    ALL_FORMS("count-negative count", Scan, Iscan, a, b, -1, INT, MPI_SUM, WORLD);
    ALL_FORMS("count-negative sendcount", Alltoall, Ialltoall, a, -1, INT, b, 1, INT, WORLD);
    FORMS(IF(rank == 0, "count-negative recvcount"), Gather, Igather, a, 1, INT, b, -1, INT, 0,
          WORLD);
    FORMS("count-negative recvcounts[1]", Allgatherv, Iallgatherv, a, 1, INT, b, bad, steps, INT,
          WORLD);
    FORMS("count-negative recvcounts[1]", Reduce_scatter, Ireduce_scatter, a, b, bad, INT, MPI_SUM,
          WORLD);
    FORMS(IF(rank < 2, "count-negative sendcounts[1]"), Neighbor_alltoallv, Ineighbor_alltoallv, a,
          bad, steps, INT, b, ones, steps, INT, line);
    LARGE_FORMS("count-negative recvcounts[2]", Allgatherv, Iallgatherv, a, 1, INT, b,
                ((MPI_Count[]){1, 1, -(1LL << 32)}), offsets, INT, WORLD);
    LARGE_FORMS(NONE, Bcast, Ibcast, a, 3LL << 30, MPI_BYTE, 0, WORLD);
    SEND_FORMS("count-negative count", Bsend, Ibsend, a, -1, INT, 0, 0, WORLD);
    CALL("count-negative count", MPI_Sendrecv_replace, a, -1, INT, 0, 0, 0, 0, WORLD,
         MPI_STATUS_IGNORE);

    FORMS("array-null recvcounts", Allgatherv, Iallgatherv, a, 1, INT, b, NULL, steps, INT, WORLD);
    FORMS("array-null rdispls", Allgatherv, Iallgatherv, a, 1, INT, b, ones, NULL, INT, WORLD);
    FORMS("array-null sendtypes", Alltoallw, Ialltoallw, a, ones, bytes, NULL, b, ones, bytes, ints,
          WORLD);
    FORMS("array-null recvcounts", Reduce_scatter, Ireduce_scatter, a, b, NULL, INT, MPI_SUM,
          WORLD);
}

static void ranks_and_tags(void)
{
    const char *root = "root-out-of-range root";
    ALL_FORMS(root, Bcast, Ibcast, a, 1, INT, 3, WORLD);
    ALL_FORMS(root, Reduce, Ireduce, a, b, 1, INT, MPI_SUM, MPI_ROOT, WORLD);
    FORMS(root, Gather, Igather, a, 1, INT, b, 1, INT, MPI_PROC_NULL, WORLD);
    FORMS(IF(rank > 0, root), Scatter, Iscatter, a, 1, INT, b, 1, INT, 1, inter);
    FORMS("comm-null comm", Barrier, Ibarrier, MPI_COMM_NULL);
    FORMS("comm-null comm", Allreduce, Iallreduce, a, b, 1, INT, MPI_SUM, (MPI_Comm)0);

    SEND_FORMS("peer-out-of-range dest", Rsend, Irsend, a, 1, INT, 3, 0, WORLD);
    SEND_FORMS("peer-out-of-range dest", Send, Isend, a, 1, INT, MPI_ANY_SOURCE, 0, WORLD);
    SEND_FORMS(IF(rank > 0, "peer-out-of-range dest"), Send, Isend, a, 1, INT, 1, 0, inter);
    RECEIVE_FORMS("peer-out-of-range source", a, 1, INT, -7, 0, WORLD);
    RECEIVE_FORMS(NONE, a, 1, INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD);

    int *largest, found;
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &largest, &found);
    SEND_FORMS(NONE, Send, Isend, a, 1, INT, 0, *largest, WORLD);
    SEND_FORMS("tag-out-of-range tag", Send, Isend, a, 1, INT, 0, (int)(*largest + 1U), WORLD);
    SEND_FORMS("tag-out-of-range tag", Send, Isend, a, 1, INT, 0, MPI_ANY_TAG, WORLD);
    CALL("tag-out-of-range recvtag", MPI_Sendrecv, a, 1, INT, 0, 0, b, 1, INT, 0, -9, WORLD,
         MPI_STATUS_IGNORE);
}

static void datatypes(void)
{
    ALL_FORMS("datatype-null datatype", Allreduce, Iallreduce, a, b, 1, NO_TYPE, MPI_SUM, WORLD);
    FORMS("datatype-null sendtype", Allgather, Iallgather, a, 1, (MPI_Datatype)0, b, 1, INT, WORLD);
    FORMS("datatype-null recvtypes[1]", Alltoallw, Ialltoallw, a, ones, bytes, ints, b, ones, bytes,
          ((MPI_Datatype[]){INT, NO_TYPE, INT}), WORLD);
    FORMS(NONE, Alltoallw, Ialltoallw, a, ones, bytes, ints, b, ((int[]){1, 0, 1}), bytes,
          ((MPI_Datatype[]){INT, NO_TYPE, INT}), WORLD);

    MPI_Datatype pair, copy;
    MPI_Type_contiguous(2, INT, &pair);
    ALL_FORMS("datatype-uncommitted datatype", Bcast, Ibcast, a, 1, pair, 0, WORLD);
    SEND_FORMS("datatype-uncommitted datatype", Send, Isend, a, 1, pair, 0, 0, WORLD);
    MPI_Type_commit(&pair);
    MPI_Type_dup(pair, &copy);
    FORMS(NONE, Bcast, Ibcast, a, 1, pair, 0, WORLD);
    FORMS(NONE, Bcast, Ibcast, a, 1, copy, 0, WORLD);
    MPI_Type_free(&copy);
    MPI_Type_free(&pair);
}

/* A new object often gets the handle of the last one freed, and must not get its facts. */
static void handles_used_again(void)
{
    MPI_Datatype type;
    MPI_Type_contiguous(8, INT, &type);
    MPI_Type_commit(&type);
    CALL(NONE, MPI_Bcast, a, 1, type, 0, WORLD);
    MPI_Type_free(&type);
    MPI_Type_contiguous(1, INT, &type);
    CALL("datatype-uncommitted datatype", MPI_Bcast, a, 1, type, 0, WORLD);
    MPI_Type_commit(&type);
    CALL(NONE, MPI_Allgather, a, 1, type, a + 1, 1, type, WORLD);
    MPI_Type_free(&type);

    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    CALL("root-out-of-range root", MPI_Bcast, a, 1, INT, 2, comm);
    MPI_Comm_free(&comm);
    MPI_Comm_dup(WORLD, &comm);
    CALL(NONE, MPI_Bcast, a, 1, INT, 2, comm);
    MPI_Comm_free(&comm);
}

static void no_operation(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)count, (void)type;
}

static void operations(void)
{
    const char *wrong = "op-wrong-type datatype";
    MPI_Op own;
    MPI_Op_create(no_operation, 1, &own);
    ALL_FORMS(wrong, Allreduce, Iallreduce, a, b, 1, MPI_DOUBLE, MPI_BAND, WORLD);
    ALL_FORMS("op-invalid op", Reduce, Ireduce, a, b, 1, INT, MPI_REPLACE, 0, WORLD);
    CALL("op-invalid op", MPI_Scan, a, b, 1, INT, MPI_OP_NULL, WORLD);
    CALL(wrong, MPI_Reduce_local, a, b, 1, MPI_C_DOUBLE_COMPLEX, MPI_MAX);
    CALL(wrong, MPI_Reduce_local, a, b, 1, MPI_C_BOOL, MPI_SUM);
    CALL(wrong, MPI_Reduce_local, a, b, 1, MPI_BYTE, MPI_SUM);
    CALL(wrong, MPI_Reduce_local, a, b, 1, INT, MPI_MAXLOC);
    CALL(wrong, MPI_Reduce_local, a, b, 1, MPI_2INT, MPI_MAX);
    CALL(wrong, MPI_Reduce_local, a, b, 1, every_other, MPI_SUM);
    CALL(NONE, MPI_Reduce_local, a, b, 1, every_other, own);
    CALL(NONE, MPI_Reduce_local, a, b, 1, MPI_DOUBLE_INT, MPI_MINLOC);
    CALL(NONE, MPI_Reduce_local, a, b, 1, MPI_BYTE, MPI_BXOR);
    CALL(NONE, MPI_Reduce_local, a, b, 1, MPI_C_BOOL, MPI_LOR);
    CALL(NONE, MPI_Reduce_local, a, b, 1, MPI_OFFSET, MPI_MAX);
    MPI_Op_free(&own);
}

/* Whatever the standard calls insignificant on a rank is as wrong here as it can be. */
static void insignificant_arguments(void)
{
    const bool root = rank == 0;
    ALL_FORMS(NONE, Gather, Igather, root ? PLACE : a, root ? -1 : 1, root ? NO_TYPE : INT,
              root ? b : PLACE, root ? 1 : -1, root ? INT : NO_TYPE, 0, WORLD);
    FORMS(NONE, Gatherv, Igatherv, a, 1, INT, root ? b : a, root ? ones : (int *)8,
          root ? steps : NULL, root ? INT : NO_TYPE, 0, WORLD);
    FORMS(NONE, Scatterv, Iscatterv, root ? a : NULL, root ? ones : NULL, root ? steps : (int *)8,
          root ? INT : NO_TYPE, root ? PLACE : b, root ? -1 : 1, root ? NO_TYPE : INT, 0, WORLD);
    FORMS(NONE, Alltoallw, Ialltoallw, PLACE, (int *)8, NULL, NULL, b, ones, bytes, ints, WORLD);
    FORMS(NONE, Exscan, Iexscan, a, root ? NULL : b, 1, INT, MPI_SUM, WORLD);

    const bool idle = rank == 2;
    FORMS(NONE, Bcast, Ibcast, idle ? NULL : a, idle ? -1 : 1, idle ? NO_TYPE : INT, inter_root(),
          inter);
    FORMS(NONE, Reduce, Ireduce, rank == 0 ? a : NULL, rank == 1 ? b : NULL, idle ? -1 : 1,
          idle ? NO_TYPE : INT, idle ? MPI_OP_NULL : MPI_SUM, inter_root(), inter);
}

int main(void)
{
    start();
    ints[0] = ints[1] = ints[2] = INT;
    MPI_Type_vector(4, 1, 2, INT, &every_other);
    MPI_Type_commit(&every_other);
    in_place_off_root();
    in_place_wrong_buffer();
    in_place_on_intercommunicator();
    overlaps();
    null_buffers();
    counts();
    ranks_and_tags();
    datatypes();
    handles_used_again();
    operations();
    insignificant_arguments();
    MPI_Type_free(&every_other);
    return stop();
}
