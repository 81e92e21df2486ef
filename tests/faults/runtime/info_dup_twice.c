/* An info with two hints is duplicated, and each copy is duplicated again, as HDF5 does with a list
 * of file properties. Right: the last copy has both hints.
 *
 * fix: info-dup-twice
 * ranks: 1
 * fails by: wrong-result
 * fails on: openmpi-5.0.5
 * also healthy on: openmpi-5.0.11 debian-mpich
 */
#include "expect.h"

#include <string.h>

int main(int argc, char **argv)
{
    start(&argc, &argv);
    MPI_Info info, copy;
    int keys = 0, found = 0;
    char value[16] = "";
    MPI_Info_create(&info);
    MPI_Info_set(info, "romio_cb_write", "enable");
    MPI_Info_set(info, "cb_nodes", "4");
    for (int i = 0; i < 3; i++) {
        MPI_Info_dup(info, &copy);
        MPI_Info_free(&info);
        info = copy;
    }
    MPI_Info_get_nkeys(info, &keys);
    MPI_Info_get(info, "romio_cb_write", sizeof value - 1, value, &found);
    expect("the keys", keys, 2);
    expect("the hint is whole", found && strcmp(value, "enable") == 0, 1);
    MPI_Info_free(&info);
    return finish();
}
