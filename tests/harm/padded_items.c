/* Structs that the libraries get right, one with a gap inside and one that is padded at its end.
 * They are copied within the rank, to lengths around 64 KiB, and go through a file and back.
 *
 * spares: local-copy-tail file-dense-struct
 * ranks: 1
 * runs on: debian-openmpi mpich-5.0.2
 */
#include "collective.h"

#include <string.h>

enum { MOST = 8194, STRIDE = 4 };

static int spread[MOST * STRIDE], packed[2 * MOST], back[MOST * STRIDE];

static void copy_and_store(MPI_File file, int count, int second)
{
    MPI_Datatype item =
        resized(struct_of(MPI_INT, MPI_INT, second * (MPI_Aint)sizeof(int)), STRIDE * sizeof(int));
    memset(packed, 0, sizeof packed);
    memset(back, 0, sizeof back);
    MPI_Allgather(spread, count, item, packed, 2 * count, MPI_INT, MPI_COMM_SELF);
    for (int i = 0; i < 2 * MOST; i++)
        compare(packed[i], i < 2 * count ? spread[i / 2 * STRIDE + i % 2 * second] : 0,
                "copied int %d", i);

    MPI_File_write_at(file, 0, spread, count, item, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, back, count, item, MPI_STATUS_IGNORE);
    for (int i = 0; i < MOST * STRIDE; i++) {
        const int is_data = i < count * STRIDE && (i % STRIDE == 0 || i % STRIDE == second);
        compare(back[i], is_data ? spread[i] : 0, "stored int %d", i);
    }
    MPI_Type_free(&item);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_SELF, "padded_items.tmp");
    for (int i = 0; i < MOST * STRIDE; i++)
        spread[i] = 1 + i;
    for (int second = 1; second < 3; second++) {
        copy_and_store(file, 0, second);
        for (int count = MOST - 3; count <= MOST; count++)
            copy_and_store(file, count, second);
    }
    MPI_File_close(&file);
    return finish();
}
