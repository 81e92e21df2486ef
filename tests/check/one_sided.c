/* Wrong and right one-sided calls, datatype constructors and result arguments, on the sink. */
#include "fixture.h"

static MPI_Win window;
static int data[8], result[8];

#define PUT(finding, target) CALL(finding, MPI_Put, data, 1, MPI_INT, target, 0, 1, MPI_INT, window)
#define UNBALANCED "epoch-unbalanced the window"
#define NO_EPOCH "epoch-missing the window"

static void epochs(void)
{
    MPI_Group all, first;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, (int[]){1}, &first);
    PUT(NO_EPOCH, 1);
    CALL(UNBALANCED, MPI_Win_unlock, 1, window);
    CALL(UNBALANCED, MPI_Win_unlock_all, window);
    CALL(UNBALANCED, MPI_Win_flush, 1, window);
    CALL(UNBALANCED, MPI_Win_complete, window);
    CALL(UNBALANCED, MPI_Win_wait, window);

    MPI_Win_lock(MPI_LOCK_SHARED, 1, MPI_MODE_NOCHECK, window);
    PUT(NULL, 1);
    PUT(NO_EPOCH, 2);
    CALL(UNBALANCED, MPI_Win_lock, MPI_LOCK_SHARED, 1, 0, window);
    CALL("epoch-assertion lock_type", MPI_Win_lock, 77, 2, 0, window);
    MPI_Win_flush_all(window);
    MPI_Win_unlock(2, window);
    CALL(UNBALANCED, MPI_Win_fence, MPI_MODE_NOSUCCEED, window);
    MPI_Win_unlock(1, window);
    PUT(NO_EPOCH, 1);

    MPI_Win_post(all, MPI_MODE_NOPUT, window);
    CALL(UNBALANCED, MPI_Win_post, all, 0, window);
    CALL("epoch-assertion assert", MPI_Win_start, first, MPI_MODE_NOPUT, window);
    PUT(NULL, 1);
    PUT(NO_EPOCH, 0);
    MPI_Win_complete(window);
    MPI_Win_wait(window);

    CALL("epoch-assertion assert", MPI_Win_fence, MPI_MODE_NOCHECK, window);
    MPI_Win_lock_all(0, window); /* a fence without a transfer has begun no epoch */
    MPI_Win_unlock_all(window);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    PUT(NULL, 2);
    CALL(UNBALANCED, MPI_Win_lock_all, 0, window);
    MPI_Win_unlock_all(window);
    CALL("epoch-assertion assert", MPI_Win_fence, MPI_MODE_NOPRECEDE, window);
}

static void transfers(void)
{
    const char *from_origin = "transfer-signature origin_count with origin_datatype";
    const char *outside = "window-out-of-bounds the target buffer";
    MPI_Datatype pair;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    PUT(NULL, MPI_PROC_NULL);
    PUT("peer-out-of-range the target rank", 3);
    CALL("window-null win", MPI_Get, data, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_WIN_NULL);
    CALL("count-negative origin_count", MPI_Put, data, -1, MPI_INT, 0, 0, 1, MPI_INT, window);
    CALL("count-negative target_count", MPI_Get, data, 1, MPI_INT, 0, 0, -1, MPI_INT, window);
    CALL("buffer-null origin_addr", MPI_Get, NULL, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    CALL(from_origin, MPI_Put, data, 1, MPI_FLOAT, 0, 0, 1, MPI_INT, window);
    CALL(from_origin, MPI_Accumulate, data, 3, MPI_INT, 0, 0, 1, pair, MPI_SUM, window);
    CALL("transfer-signature target_count with target_datatype", MPI_Get, data, 1, MPI_INT, 0, 0, 1,
         pair, window);
    CALL(NULL, MPI_Put, data, 1, pair, 0, 0, 8, MPI_INT, window); /* room to spare */
    CALL(NULL, MPI_Get, data, 4, pair, 0, 0, 3, MPI_INT, window);
    CALL(NULL, MPI_Get_accumulate, NULL, -1, MPI_DATATYPE_NULL, result, 1, MPI_INT, 0, 0, 1,
         MPI_INT, MPI_NO_OP, window);

    /* Rank r has 4 + r ints. */
    CALL(NULL, MPI_Put, data, 2, MPI_INT, 2, 4, 1, pair, window);
    CALL(outside, MPI_Put, data, 2, MPI_INT, 1, 4, 1, pair, window);
    CALL(outside, MPI_Fetch_and_op, data, result, MPI_INT, 0, -1, MPI_SUM, window);
    CALL(outside, MPI_Compare_and_swap, data, data, result, MPI_INT, 0, 4, window);
    CALL(NULL, MPI_Get, data, 0, MPI_INT, 0, 99, 0, MPI_INT, window);
}

static void constructors(void)
{
    const int ones[] = {1, 1}, bad[] = {1, -1};
    const MPI_Aint places[] = {0, -8};
    MPI_Datatype made;
    CALL("count-negative count", MPI_Type_create_hvector, -1, 1, 8, MPI_INT, &made);
    CALL("count-negative blocklength", MPI_Type_vector, 1, -1, 1, MPI_INT, &made);
    CALL(NULL, MPI_Type_vector, 0, 0, -1, MPI_INT, &made);
    CALL("datatype-null oldtype", MPI_Type_dup, MPI_DATATYPE_NULL, &made);
    CALL("argument-null newtype", MPI_Type_dup, MPI_INT, NULL);
    CALL("count-negative array_of_blocklengths[1]", MPI_Type_indexed, 2, bad, ones, MPI_INT, &made);
    CALL("array-null array_of_displacements", MPI_Type_indexed, 2, ones, NULL, MPI_INT, &made);
    CALL(NULL, MPI_Type_indexed, 0, NULL, NULL, MPI_INT, &made);
    CALL("datatype-null array_of_types[1]", MPI_Type_create_struct, 2, ones, places,
         (MPI_Datatype[]){MPI_INT, MPI_DATATYPE_NULL}, &made);
    CALL("count-negative array_of_starts[1]", MPI_Type_create_subarray, 2, ones, ones, bad,
         MPI_ORDER_C, MPI_INT, &made);
}

static void results(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Win other;
    int flag;
    CALL("argument-null request", MPI_Isend, data, 1, MPI_INT, 0, 0, WORLD, NULL);
    CALL("argument-null flag", MPI_Test, &request, NULL, MPI_STATUS_IGNORE);
    CALL(MPI_STATUS_IGNORE ? "argument-null status" : NULL, MPI_Test, &request, &flag, NULL);
    CALL("argument-null array_of_requests", MPI_Waitall, 1, NULL, MPI_STATUSES_IGNORE);
    CALL(NULL, MPI_Waitall, 0, NULL, NULL);
    CALL("argument-null flag", MPI_Iprobe, 0, 0, WORLD, NULL, MPI_STATUS_IGNORE);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CALL("window-size size", MPI_Win_create, data, -1, 1, MPI_INFO_NULL, WORLD, &other);
    CALL("window-size disp_unit", MPI_Win_create, data, 4, 0, MPI_INFO_NULL, WORLD, &other);
}

int main(void)
{
    int *base;
    start();
    MPI_Win_allocate((4 + rank) * (MPI_Aint)sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &base,
                     &window);
    epochs();
    transfers();
    CALL("window-busy the window", MPI_Win_free, &window);
    constructors();
    results();
    return stop();
}
