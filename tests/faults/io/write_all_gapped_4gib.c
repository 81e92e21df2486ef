/* Rank 0 writes 4.1 GiB in one collective call, from a buffer that names one block of 1 MiB again
 * and again. Rank 1 writes a block in the middle of that. Right: the counts are whole, and each
 * block is in its place. It needs that much disk. With an argument, the call is non-blocking.
 *
 * fix: write-all-gapped-4gib
 * ranks: 2
 * bare rank: 1
 * fails by: error crash
 * also fails on: debian-mpich
 */
#include "collective.h"

#include <string.h>

enum { MIB = 1 << 20, BLOCKS = 4200 };

int main(int argc, char **argv)
{
    static char block[MIB];
    const int nonblocking = argc > 1;
    begin(&argc, &argv);
    const int blocks = world_rank ? 1 : BLOCKS;
    MPI_Datatype mib = vector_of(1, MIB, MIB, MPI_BYTE), repeated = vector_of(blocks, 1, 0, mib),
                 view;
    MPI_Type_indexed(2, (int[]){1, BLOCKS - 1}, (int[]){0, 2}, mib, &view);
    MPI_Type_commit(&view);
    memset(block, 'a' + world_rank, MIB);

    MPI_Request request;
    MPI_Status status;
    MPI_Count bytes;
    MPI_File file = scratch_file(MPI_COMM_WORLD, "large.tmp");
    MPI_File_set_view(file, (MPI_Offset)world_rank * MIB, MPI_BYTE, world_rank ? MPI_BYTE : view,
                      "native", MPI_INFO_NULL);
    if (nonblocking) {
        MPI_File_iwrite_all(file, block, 1, repeated, &request);
        MPI_Wait(&request, &status);
    } else {
        MPI_File_write_all(file, block, 1, repeated, &status);
    }
    MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
    compare(bytes, (long long)blocks * MIB, "the bytes written");
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    settle(file);
    for (MPI_Offset i = 0; i <= BLOCKS; i++) {
        MPI_File_read_at(file, i * MIB + MIB - 1, block, 1, MPI_BYTE, MPI_STATUS_IGNORE);
        compare(*block, i == 1 ? 'b' : 'a', "the end of block %lld", (long long)i);
    }
    MPI_File_close(&file);
    MPI_Type_free(&view);
    MPI_Type_free(&repeated);
    MPI_Type_free(&mib);
    return finish();
}
