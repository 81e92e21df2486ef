/* Reads from files whose size says less than they hold: a device, and a file in /proc.
 *
 * spares: read-all-past-end iread-past-end
 * ranks: 1
 * runs on: debian-mpich debian-openmpi
 */
#include "expect.h"

#include <string.h>

static void read_from(const char *name)
{
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    for (int way = 0; way < 3; way++) {
        char got[16] = "", zeros[16] = "";
        int count = -1;
        MPI_Status status;
        MPI_Request request;
        if (way == 0) {
            MPI_File_read_at(file, 0, got, sizeof got, MPI_BYTE, &status);
        } else if (way == 1) {
            MPI_File_read_at_all(file, 0, got, sizeof got, MPI_BYTE, &status);
        } else {
            MPI_File_iread_at(file, 0, got, sizeof got, MPI_BYTE, &request);
            MPI_Wait(&request, &status);
        }
        MPI_Get_count(&status, MPI_BYTE, &count);
        expect(name, count, sizeof got);
        expect("the data arrived", memcmp(got, zeros, sizeof got) != 0, 1);
    }
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    start(&argc, &argv);
    read_from("/dev/urandom");
    read_from("/proc/sys/kernel/random/boot_id");
    return finish();
}
