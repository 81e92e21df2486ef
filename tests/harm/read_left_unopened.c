/* With romio_no_indep_rw, only the aggregator opens the file, also for a read past its end.
 *
 * drives: read-all-past-end file-info-striping
 * ranks: 2
 * runs on: debian-mpich
 */
#include "expect.h"

#include <string.h>
#include <unistd.h>

static int has_open(const char *name)
{
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        char link[64], path[4096] = "";
        snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
        if (readlink(link, path, sizeof path - 1) > 0 && strstr(path, name))
            return 1;
    }
    return 0;
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    char got[8] = "", value[8] = "";
    int found = 0;
    MPI_Info hints;
    MPI_File file;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "romio_no_indep_rw", "true");
    MPI_Info_set(hints, "cb_nodes", "1");
    MPI_File_open(MPI_COMM_WORLD, "ufs:unopened.tmp",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, hints, &file);
    MPI_File_write_at_all(file, rank * 2L, "ab", 2, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, got, sizeof got, MPI_CHAR, &(MPI_Status){0});
    expect("the data", memcmp(got, "abab", 4), 0);
    MPI_File_get_info(file, &hints);
    MPI_Info_get(hints, "cb_nodes", sizeof value - 1, value, &found);
    expect("the program's own hint", found && strcmp(value, "1") == 0, 1);
    expect("the file is open here", has_open("unopened.tmp"), rank == 0);
    MPI_File_close(&file);
    return finish();
}
