/* Two aggregators write a file collectively, again and again, through views that leave small gaps.
 * Right: the file holds what each rank wrote last.
 *
 * fix: write-all-sieving
 * ranks: 3
 * bare rank: 1
 * environment: OMPI_MCA_fcoll=vulcan OMPI_MCA_io_ompio_num_aggregators=2
 * tries: 30
 * fails by: wrong-result
 * fails on: debian-openmpi
 * idle on: openmpi-5.0.11
 * also fails on: openmpi-4.1.1 openmpi-4.1.6 openmpi-5.0.5
 * also refused on: openmpi-4.0.5
 */
#include "expect.h"

enum { BLOCK = 64, BLOCKS = 1024, INTS = BLOCK * BLOCKS, ROUNDS = 60 };

/* The aggregators take turns from the start of the file. From here on, the first one gets both ends
 * of the data. */
enum { START = sizeof(int[INTS]) };

int main(int argc, char **argv)
{
    static int data[INTS];
    const int rank = start(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_WORLD, "write_all_sieving.tmp");
    MPI_Datatype view = vector_of(BLOCKS, BLOCK, 4 * BLOCK, MPI_INT);
    MPI_File_set_view(file, START + rank * (MPI_Offset)sizeof(int[BLOCK]), MPI_INT, view, "native",
                      MPI_INFO_NULL);
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < INTS; i++)
            data[i] = round;
        MPI_File_write_at_all(file, 0, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_File_read_at(file, 0, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
        for (int i = 0; i < INTS && expect("the round of an int", data[i], round); i++)
            ;
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Type_free(&view);
    MPI_File_close(&file);
    return finish();
}
