/* Calls on two ranks that a fix changes although they would have been right, by the library's own
 * symbol and by ours in turn. The argument names the call. Prints the microseconds of one for each
 * pair of batches. */
#define _GNU_SOURCE
#include "clock.h"
#include "turns.h"

#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <string.h>

enum { CALLS = 200, STRUCTS = 10000 };

#define FIND(from, name) __typeof__(MPI_##name) *const name = dlsym(from, "MPI_" #name)

static int rank;
static void (*repeat)(void *from);
static MPI_Win window;
static MPI_File file;

static void raise_maximum(void *from)
{
    FIND(from, Fetch_and_op);
    for (uint64_t i = 0, old; i < CALLS; i++) {
        Fetch_and_op(&i, &old, MPI_UINT64_T, 1 - rank, 0, MPI_MAX, window);
        MPI_Win_flush(1 - rank, window);
    }
}

static void read_in_order(void *from)
{
    FIND(from, File_read_ordered);
    char piece[4096];
    MPI_File_seek_shared(file, 0, MPI_SEEK_SET);
    for (int i = 0; i < CALLS; i++)
        File_read_ordered(file, piece, sizeof piece, MPI_BYTE, MPI_STATUS_IGNORE);
}

/* The fix's own datatype then serves only one message. */
static void exchange_by_new_type(void *from)
{
    FIND(from, Sendrecv);
    static double out[2 * STRUCTS], in[2 * STRUCTS];
    for (int i = 0; i < CALLS; i++) {
        MPI_Datatype record, all;
        MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8},
                               (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &record);
        MPI_Type_contiguous(STRUCTS, record, &all);
        MPI_Type_commit(&all);
        Sendrecv(out, 1, all, 1 - rank, 0, in, 1, all, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        MPI_Type_free(&all);
        MPI_Type_free(&record);
    }
}

static double batch(void *from)
{
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = nanoseconds();
    repeat(from);
    MPI_Barrier(MPI_COMM_WORLD);
    return (nanoseconds() - start) / CALLS / 1000;
}

int main(int argc, char **argv)
{
    static _Alignas(4096) uint64_t maximum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(&maximum, sizeof maximum, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_File_open(MPI_COMM_WORLD, "repairs.tmp",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_set_size(file, 2L * CALLS * 4096);
    repeat = strcmp(argv[1], "maximum") == 0   ? raise_maximum
             : strcmp(argv[1], "ordered") == 0 ? read_in_order
                                               : exchange_by_new_type;
    MPI_Win_lock_all(0, window);
    take_turns(batch);
    MPI_Win_unlock_all(window);
    MPI_File_close(&file);
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
