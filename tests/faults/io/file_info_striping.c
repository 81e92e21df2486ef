/* Open a file for collective access only, and hand its info to each call that takes one.
 * Right: all ranks see the same hints, and the calls return.
 *
 * fix: file-info-striping
 * ranks: 2
 * bare rank: 0
 * environment: OMPI_MCA_io=^ompio
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.3.2
 * also fails on: mpich-3.4.3 mpich-4.1.2
 * also idle on: debian-openmpi openmpi-5.0.11
 */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static MPI_File open_with(const char *name, MPI_Info info)
{
    MPI_File file;
    if (MPI_File_open(MPI_COMM_WORLD, name,
                      MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, info, &file)) {
        puts("SETUP cannot make a file in the current directory");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    return file;
}

int main(int argc, char **argv)
{
    int rank, found, ranks_with_hint, pid = (int)getpid();
    char name[64], unit[32];
    MPI_Info info, used;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Bcast(&pid, 1, MPI_INT, 0, MPI_COMM_WORLD);
    snprintf(name, sizeof name, "file_info_striping.%d", pid);

    MPI_Info_create(&info);
    MPI_Info_set(info, "romio_no_indep_rw", "true");
    MPI_Info_set(info, "cb_nodes", "1");
    MPI_File file = open_with(name, info);
    MPI_File_get_info(file, &used);
    MPI_Info_get(used, "striping_unit", sizeof unit - 1, unit, &found);
    MPI_Allreduce(&found, &ranks_with_hint, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

    /* Where they differ, the calls below would never return. */
    int wrong = ranks_with_hint == 1;
    if (!wrong) {
        wrong |= MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", used) != MPI_SUCCESS;
        wrong |= MPI_File_set_info(file, used) != MPI_SUCCESS;
        MPI_File_close(&file);
        MPI_Barrier(MPI_COMM_WORLD);
        file = open_with(name, used);
    }
    MPI_File_close(&file);
    MPI_Info_free(&used);
    MPI_Info_free(&info);
    if (rank == 0)
        puts(wrong ? "FAIL the ranks have different hints" : "PASS");
    MPI_Finalize();
    return wrong;
}
