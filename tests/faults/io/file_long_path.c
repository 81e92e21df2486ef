/* MPI_File_open of a path of 400 characters, with short parts. The environment selects the
 * component that serves shared file pointers across nodes. Right: the file opens, the shared
 * pointer works, and no other file is left.
 *
 * fix: file-long-path
 * ranks: 2
 * environment: OMPI_MCA_sharedfp=lockedfile
 * fails by: crash
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.0.5 openmpi-5.0.5
 * also healthy on: openmpi-5.0.10
 */
#include "collective.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEPTH = 10 };

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    char path[1024] = ".";
    int got = -1;
    for (int i = 0; i <= DEPTH; i++) {
        mkdir(path, 0700);
        snprintf(path + strlen(path), 64, "/one_part_of_the_name_of_a_simulation_%d", i);
    }
    MPI_File file = scratch_file(MPI_COMM_WORLD, path);
    MPI_File_write_ordered(file, &world_rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    settle(file);
    MPI_File_read_at(file, (MPI_Offset)sizeof got * world_rank, &got, 1, MPI_INT,
                     MPI_STATUS_IGNORE);
    compare(got, world_rank, "the rank's own int");
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < DEPTH && world_rank == 0; i++) {
        *strrchr(path, '/') = '\0';
        compare(rmdir(path), 0, "the removal of an empty folder");
    }
    return finish();
}
