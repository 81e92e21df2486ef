/* File I/O beside other things that a program may do: it holds its own lock on the whole file while
 * another rank writes in atomic mode, frees a buffer's datatype under a non-blocking write, writes
 * from MPI_BOTTOM, and asks for its view again.
 *
 * drives: file-atomic-mode view-indexed-subarrays
 * spares: iwrite-error-crash iwrite-error-hang iwrite-over-2gib file-long-path
 * spares: view-large-count-type write-all-gapped-4gib file-request-status file-buffer-offset
 * warns of: file-atomic-mode
 * ranks: 2
 * runs on: debian-openmpi debian-mpich
 */
#include "collective.h"

#include <fcntl.h>
#include <unistd.h>

static void under_a_lock(MPI_File file)
{
    const int descriptor = open("company.tmp", O_RDWR);
    int got = 0;
    MPI_File_set_atomicity(file, 1);
    if (world_rank == 0)
        fcntl(descriptor, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_write_at(file, 400L + 4L * world_rank, &world_size, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    struct flock holder = {.l_type = F_WRLCK, .l_len = 1000};
    fcntl(descriptor, F_GETLK, &holder);
    compare(holder.l_type, world_rank ? F_WRLCK : F_UNLCK, "the program's lock");
    MPI_Barrier(MPI_COMM_WORLD);
    close(descriptor);
    MPI_File_set_atomicity(file, 0);
    MPI_File_read_at(file, 404L - 4L * world_rank, &got, 1, MPI_INT, MPI_STATUS_IGNORE);
    compare(got, world_size, "the other rank's int");
}

/* The type has an unused member, and its two ints lie far apart. */
static void from_bottom(MPI_File file)
{
    static int low = 7;
    int high = 8, got[4] = {0}, count;
    MPI_Aint places[2];
    MPI_Datatype ints, bounded, empty = vector_of(0, 1, 1, MPI_INT);
    MPI_Request request;
    MPI_Status status;
    MPI_Get_address(&low, &places[0]);
    MPI_Get_address(&high, &places[1]);
    MPI_Type_create_hindexed_block(2, 1, places, MPI_INT, &ints);
    MPI_Type_create_struct(2, (int[]){1, 0}, (MPI_Aint[]){0, places[0]},
                           (MPI_Datatype[]){ints, empty}, &bounded);
    MPI_Type_free(&ints);
    MPI_Type_free(&empty);
    MPI_Type_commit(&bounded);
    MPI_File_iwrite_at(file, 8L * world_rank, MPI_BOTTOM, 1, bounded, &request);
    MPI_Type_free(&bounded);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    settle(file);
    MPI_File_iread_at(file, 8, got, 2, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    compare(100 * count + 10 * got[0] + got[1], 278, "the count and the ints");
}

/* ROMIO gets this one right, though its lower bound is not 0. */
static void view_again(MPI_File file)
{
    MPI_Datatype bounded, etype, filetype;
    MPI_Offset displacement;
    MPI_Aint lb, extent;
    char representation[MPI_MAX_DATAREP_STRING];
    int got[2] = {0};
    MPI_Type_create_resized(MPI_INT, -4, 8, &bounded);
    MPI_Type_commit(&bounded);
    MPI_File_set_view(file, 4, MPI_INT, bounded, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, got, 1, MPI_INT, MPI_STATUS_IGNORE);
    compare(got[0], 8, "the first int of the view");
    MPI_File_get_view(file, &displacement, &etype, &filetype, representation);
    MPI_Type_get_extent(filetype, &lb, &extent);
    compare(lb * 100 + extent, -392, "the bounds of the view");
    MPI_Type_free(&filetype);
    MPI_Type_free(&bounded);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_WORLD, "company.tmp");
    from_bottom(file);
#ifdef OPEN_MPI /* ROMIO itself waits for the lock */
    under_a_lock(file);
#else
    (void)under_a_lock;
#endif
    view_again(file);
    MPI_File_close(&file);
    return finish();
}
