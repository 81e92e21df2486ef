/* Both ranks read a file of 25 ints in steps of 10 until it ends, with every read call, in the
 * plain view and in one that shows every second int. The file is then cut shorter.
 * Right: a status counts the ints that exist, which is how a program learns of the end.
 *
 * fix: read-all-past-end
 * ranks: 2
 * fails by: wrong-result
 * fails on: debian-mpich debian-openmpi
 * also fails on: mpich-3.4.3 mpich-4.1.1 mpich-5.0.2 abi-mpich-5.0.2
 * also fails on: openmpi-4.0.5 openmpi-5.0.11 intel-2021.17.0 mvapich-4.1
 */
#include "expect.h"

enum { STORED = 25, STEP = 10, UNTOUCHED = -1 };
enum { ALL, AT_ALL, ALONE, AT, SPLIT, AT_SPLIT, START_ALL, START_AT_ALL, START, START_AT, WAYS };

static void read_step(int way, MPI_File file, int offset, int *data, MPI_Status *status)
{
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    int done, indices[2];
    switch (way) {
    case ALL:
        MPI_File_read_all(file, data, STEP, MPI_INT, status);
        break;
    case AT_ALL:
        MPI_File_read_at_all(file, offset, data, STEP, MPI_INT, status);
        break;
    case ALONE:
        MPI_File_read(file, data, STEP, MPI_INT, status);
        break;
    case AT:
        MPI_File_read_at(file, offset, data, STEP, MPI_INT, status);
        break;
    case SPLIT:
        MPI_File_read_all_begin(file, data, STEP, MPI_INT);
        MPI_File_read_all_end(file, data, status);
        break;
    case AT_SPLIT:
        MPI_File_read_at_all_begin(file, offset, data, STEP, MPI_INT);
        MPI_File_read_at_all_end(file, data, status);
        break;
    case START_ALL:
        MPI_File_iread_all(file, data, STEP, MPI_INT, &requests[1]);
        MPI_Wait(&requests[1], status);
        break;
    case START_AT_ALL:
        MPI_File_iread_at_all(file, offset, data, STEP, MPI_INT, &requests[1]);
        MPI_Waitall(2, requests, statuses);
        *status = statuses[1];
        break;
    case START:
        MPI_File_iread(file, data, STEP, MPI_INT, &requests[1]);
        MPI_Waitsome(2, requests, &done, indices, statuses);
        *status = statuses[0];
        break;
    default:
        MPI_File_iread_at(file, offset, data, STEP, MPI_INT, &requests[1]);
        MPI_Waitany(2, requests, indices, status);
    }
}

static void read_to_end(int way, MPI_File file, int stride, int shown)
{
    char what[64];
    snprintf(what, sizeof what, "way %d, stride %d", way, stride);
    MPI_File_seek(file, 0, MPI_SEEK_SET);
    for (int offset = 0; offset < shown; offset += STEP) {
        const int left = shown - offset < STEP ? shown - offset : STEP;
        int data[STEP], count = -1;
        MPI_Status status;
        for (int i = 0; i < STEP; i++)
            data[i] = UNTOUCHED;
        read_step(way, file, offset, data, &status);
        MPI_Get_count(&status, MPI_INT, &count);
        expect(what, count, left);
        for (int i = 0; i < (way <= AT_ALL ? STEP : left); i++)
            if (!expect(what, data[i], i < left ? 500 + (offset + i) * stride : UNTOUCHED))
                break;
    }
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    int data[STORED];
    MPI_File file = scratch_file(MPI_COMM_WORLD, "read_all_past_end.tmp");
    for (int i = 0; i < STORED; i++)
        data[i] = 500 + i;
    if (rank == 0)
        MPI_File_write_at(file, 0, data, STORED, MPI_INT, MPI_STATUS_IGNORE);
    settle(file);
    for (int stride = 1; stride <= 2; stride++) {
        MPI_Datatype tile = resized(vector_of(1, 1, 1, MPI_INT), stride * (MPI_Aint)sizeof(int));
        MPI_File_set_view(file, 0, MPI_INT, stride == 1 ? MPI_INT : tile, "native", MPI_INFO_NULL);
        MPI_Type_free(&tile);
        for (int way = 0; way < WAYS && !failures; way++)
            read_to_end(way, file, stride, (STORED + stride - 1) / stride);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_set_size(file, 8 * sizeof(int));
    read_to_end(ALL, file, 2, 4);
    MPI_File_close(&file);
    return finish();
}
