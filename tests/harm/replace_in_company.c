/* MPI_Sendrecv_replace of long runs of structs, or a send and a receive, against a peer that makes
 * plain calls. Its messages are empty, short, or end inside a struct. The buffer has gaps, a
 * negative stride or a huge extent, or is MPI_BOTTOM, and another receive is in flight.
 *
 * drives: sendrecv-replace-split shm-split-element
 * ranks: 2
 * runs on: mpich-5.0.2 mpich-4.3.2
 */
#include "collective.h"

#include <string.h>
#include <sys/mman.h>

enum { ITEMS = 1000, SIZE = 12, EXTENT = 16, GAP = 99 };

/* Item i lies at first + i * step, and has a gap in its bytes 4 to 7. */
static char *byte_of(char *first, long step, int packed)
{
    const int within = packed % SIZE;
    return first + packed / SIZE * step + (within < 4 ? within : within + 4);
}

static void answer(int bytes)
{
    static char got[ITEMS * SIZE], given[ITEMS * SIZE];
    memset(given, 7, sizeof given);
    MPI_Recv(got, sizeof got, MPI_PACKED, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(given, bytes, MPI_PACKED, 0, 2, MPI_COMM_WORLD);
    MPI_Send(&bytes, 1, MPI_INT, 0, 3, MPI_COMM_WORLD);
    for (int i = 0; i < ITEMS * SIZE; i++)
        compare(got[i], 10 + i % 50, "byte %d that was sent", i);
}

static void exchange(char *first, long step, int from_bottom, int replaces, int bytes)
{
    MPI_Datatype item = struct_of(MPI_INT, MPI_DOUBLE, 8), row, type;
    MPI_Type_create_hvector(ITEMS, 1, step, item, &row);
    MPI_Type_create_hindexed_block(1, 1, &(MPI_Aint){from_bottom ? (MPI_Aint)first : 0}, row,
                                   &type);
    MPI_Type_commit(&type);
    for (int i = 0; i < ITEMS; i++)
        memset(first + i * step, GAP, EXTENT);
    for (int i = 0; i < ITEMS * SIZE; i++)
        *byte_of(first, step, i) = (char)(10 + i % 50);

    int later, elements;
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(&later, 1, MPI_INT, 1, 3, MPI_COMM_WORLD, &request);
    void *const buffer = from_bottom ? MPI_BOTTOM : first;
    if (replaces) {
        MPI_Sendrecv_replace(buffer, 1, type, 1, 1, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                             &status);
    } else {
        MPI_Send(buffer, 1, type, 1, 1, MPI_COMM_WORLD);
        MPI_Recv(buffer, 1, type, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Get_count(&status, MPI_PACKED, &elements);
    compare(elements, bytes, "the count");
    compare(status.MPI_SOURCE, 1, "the source");
    compare(status.MPI_TAG, 2, "the tag");
    compare(later, bytes, "the other message");
    for (int i = 0; i < ITEMS * SIZE; i++)
        compare(*byte_of(first, step, i), i < bytes ? 7 : 10 + i % 50, "byte %d of %d", i, bytes);
    for (int i = 0; i < ITEMS; i++)
        compare(first[i * step + 5], GAP, "the gap of item %d", i);
    MPI_Type_free(&type);
    MPI_Type_free(&row);
    MPI_Type_free(&item);
}

int main(int argc, char **argv)
{
    const long far = 16L << 20, steps[] = {EXTENT, -2 * EXTENT, far};
    const int lengths[] = {0, 4, 100 * SIZE, 100 * SIZE + 4};
    begin(&argc, &argv);
    char *const memory = mmap(NULL, ITEMS * far, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        puts("SETUP there is no address space");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    madvise(memory, ITEMS * far, MADV_NOHUGEPAGE);
    for (int layout = 0; layout < 6; layout++)
        for (int i = 0; i < 8; i++) {
            const long step = steps[layout % 3];
            if (world_rank == 0)
                exchange(step < 0 ? memory - ITEMS * step : memory, step, layout / 3, i / 4,
                         lengths[i % 4]);
            else
                answer(lengths[i % 4]);
        }
    return finish();
}
