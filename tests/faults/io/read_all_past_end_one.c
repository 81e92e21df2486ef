/* In a collective read of records with padding, rank 0 asks for more than the file holds, which
 * ends inside a record. Rank 1 stays within it. Right: rank 0's status counts the elements that
 * exist, and the rest of its buffer is as it was.
 *
 * fix: read-all-past-end
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * idle on: mpich-4.1.1
 * also fails on: debian-openmpi mpich-4.0.3 openmpi-5.0.11 intel-2021.17.0
 */
#include "expect.h"

enum { STORED = 23, RECORDS = 32, UNTOUCHED = -1 };

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    const int wanted = rank == 0 ? STORED : 8;
    int data[STORED], records[RECORDS][3], elements = -1;
    MPI_Status status;
    MPI_File file = scratch_file(MPI_COMM_WORLD, "read_all_past_end_one.tmp");
    MPI_Datatype record = resized(vector_of(1, 2, 2, MPI_INT), sizeof records[0]);
    for (int i = 0; i < STORED; i++)
        data[i] = 500 + i;
    for (int i = 0; i < 3 * RECORDS; i++)
        records[i / 3][i % 3] = UNTOUCHED;
    if (rank == 0)
        MPI_File_write_at(file, 0, data, STORED, MPI_INT, MPI_STATUS_IGNORE);
    settle(file);

    MPI_File_read_all(file, records, rank == 0 ? RECORDS : 4, record, &status);
    MPI_Get_elements(&status, record, &elements);
    expect("the elements", elements, wanted);
    for (int i = 0; i < 2 * RECORDS; i++)
        if (!expect("an int", records[i / 2][i % 2], i < wanted ? 500 + i : UNTOUCHED))
            break;
    MPI_Type_free(&record);
    MPI_File_close(&file);
    return finish();
}
