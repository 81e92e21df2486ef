/* Everyday operations, for an even number of ranks. Each is right on the bare libraries. */
#include "everyday_operations.h"

#include <mpi.h>
#include <stdlib.h>

enum { LARGE = 1 << 17, PAGE = 512, WINDOW = 32, MOST_RANKS = 64 }; /* doubles, and requests */

#define WORLD MPI_COMM_WORLD
#define REAL MPI_DOUBLE

static int rank, size, peer, ones[MOST_RANKS], places[MOST_RANKS], offsets[MOST_RANKS];
static double *in, *out, *exposed;
static const char *path;
static MPI_Comm ring;
static MPI_Datatype column, stripes, reals[MOST_RANKS];
static MPI_Op users_sum;
static MPI_Request requests[WINDOW], persistent[2];
static MPI_Status status, statuses[WINDOW];
static MPI_Win window;
static MPI_File file, striped_file;

static void bounce(int count, MPI_Datatype type, int source)
{
    for (int turn = 0; turn < 2; turn++)
        if (rank % 2 == turn)
            MPI_Send(out, count, type, peer, 0, WORLD);
        else
            MPI_Recv(in, count, type, source, 0, WORLD, &status);
}

static void stream(void)
{
    for (int i = 0; i < WINDOW; i++)
        if (rank % 2)
            MPI_Irecv(in + i, 1, REAL, peer, 0, WORLD, &requests[i]);
        else
            MPI_Isend(out + i, 1, REAL, peer, 0, WORLD, &requests[i]);
    MPI_Waitall(WINDOW, requests, statuses);
    bounce(1, REAL, peer);
}

static void poll_exchange(void)
{
    MPI_Irecv(in, 1, REAL, peer, 0, WORLD, &requests[0]);
    MPI_Isend(out, 1, REAL, peer, 0, WORLD, &requests[1]);
    for (int done = 0; !done;)
        MPI_Testall(2, requests, &done, statuses);
}

static void probe_exchange(void)
{
    int count;
    MPI_Isend(out, 1, REAL, peer, 0, WORLD, requests);
    MPI_Probe(peer, 0, WORLD, &status);
    MPI_Get_count(&status, REAL, &count);
    MPI_Recv(in, count, REAL, peer, 0, WORLD, &status);
    MPI_Wait(requests, &status);
}

static void pack_and_unpack(void)
{
    MPI_Pack(out, 1, column, in + LARGE / 2, PAGE * sizeof *in, &(int){0}, WORLD);
    MPI_Unpack(in + LARGE / 2, PAGE * sizeof *in, &(int){0}, in, 1, column, WORLD);
}

static void make_type(void)
{
    MPI_Datatype type;
    MPI_Type_vector(16, 2, 4, REAL, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&type);
}

static void make_window(void)
{
    MPI_Win made;
    double *memory;
    MPI_Win_allocate(PAGE * sizeof *memory, sizeof *memory, MPI_INFO_NULL, WORLD, &memory, &made);
    MPI_Win_free(&made);
}

static void open_file(MPI_File *opened)
{
    MPI_File_open(WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, opened);
}

static void set_view(void)
{
    MPI_File_set_view(striped_file, (MPI_Offset)rank * 64, REAL, stripes, "native", MPI_INFO_NULL);
}

/* A function for each line of everyday_operations.def, and the table of them. */
static MPI_Comm comm;
static MPI_File other_file;
static MPI_Offset mine;
#define WAIT MPI_Wait(requests, &status)
#define FLUSH MPI_Win_flush(peer, window)

#define OPERATION(name, ...)     \
    static void run_##name(void) \
    {                            \
        __VA_ARGS__;             \
    }
#include "everyday_operations.def"
#undef OPERATION

#define OPERATION(name, ...) {#name, run_##name},
const struct operation operations[] = {
#include "everyday_operations.def"
    {NULL, NULL}};

static void add(void *from, void *to, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((double *)to)[i] += ((double *)from)[i];
}

void operations_begin(const char *file_path)
{
    path = file_path;
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    if (size % 2 || size > MOST_RANKS)
        MPI_Abort(WORLD, 2);
    peer = rank ^ 1;
    in = calloc(LARGE, sizeof *in);
    out = calloc(LARGE, sizeof *out);
    for (int i = 0; i < size; i++)
        ones[i] = 1, places[i] = i, offsets[i] = i * (int)sizeof *in, reals[i] = REAL;
    MPI_Cart_create(WORLD, 1, &size, (int[]){1}, 0, &ring);
    MPI_Op_create(add, 1, &users_sum);
    MPI_Type_vector(PAGE, 1, 4, REAL, &column);
    MPI_Type_commit(&column);
    MPI_Type_vector(PAGE / 8, 8, 8 * size, REAL, &stripes);
    MPI_Type_commit(&stripes);
    MPI_Recv_init(in, 1, REAL, peer, 1, WORLD, &persistent[0]);
    MPI_Send_init(out, 1, REAL, peer, 1, WORLD, &persistent[1]);
    MPI_Win_allocate(LARGE * sizeof *in, sizeof *in, MPI_INFO_NULL, WORLD, &exposed, &window);
    MPI_Win_lock_all(0, window);
    open_file(&file);
    open_file(&striped_file);
    set_view();
    mine = (MPI_Offset)rank * LARGE * (MPI_Offset)sizeof *in;
    MPI_File_write_at_all(file, mine, out, LARGE, REAL, &status);
}

void operations_end(void)
{
    MPI_File_close(&file);
    MPI_File_close(&striped_file);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    MPI_Request_free(&persistent[0]);
    MPI_Request_free(&persistent[1]);
    MPI_Type_free(&column);
    MPI_Type_free(&stripes);
    MPI_Op_free(&users_sum);
    MPI_Comm_free(&ring);
}
