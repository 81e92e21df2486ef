/* 48 ints go in four partitions, and are received in two. The sides use plain ints, ints with gaps,
 * and items of 4 and of 8 ints. Each request runs twice. Right: every int arrives in its place, and
 * nothing else changes.
 *
 * fix: partitioned-uneven
 * ranks: 2
 * fails by: wrong-result crash hang
 * fails on: openmpi-5.0.5
 * also fails on: openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "layouts.h"

enum { INTS = 48 };

struct side {
    enum layout layout;
    int per_item;
};

static void transfer(struct side side, int tag)
{
    const int partitions = world_rank ? 2 : 4, count = INTS / partitions / side.per_item;
    struct ints ints = ints_make(side.layout, side.per_item, INTS / side.per_item);
    MPI_Request request;
    if (world_rank == 0)
        MPI_Psend_init(ints.memory, partitions, count, ints.type, 1, tag, MPI_COMM_WORLD,
                       MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(ints.memory, partitions, count, ints.type, 0, tag, MPI_COMM_WORLD,
                       MPI_INFO_NULL, &request);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < INTS && world_rank == 0; i++)
            *ints_at(&ints, i) = 100 * round + i;
        watch_for_hang();
        MPI_Start(&request);
        if (world_rank == 0)
            MPI_Pready_range(0, partitions - 1, request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < INTS; i++)
            compare(ints_take(&ints, i), 100 * round + i, "transfer %d, int %d", tag, i);
        ints_expect_clean(&ints);
    }
    MPI_Request_free(&request);
    ints_free(&ints);
}

int main(int argc, char **argv)
{
    static const struct side sides[][2] = {{{PLAIN, 1}, {WHOLE, 4}},    {{WHOLE, 4}, {PLAIN, 1}},
                                           {{PLAIN, 1}, {WHOLE, 8}},    {{SPACED, 1}, {PLAIN, 1}},
                                           {{PLAIN, 1}, {SPACED, 1}},   {{WHOLE, 4}, {REVERSED, 4}},
                                           {{PLAIN, 1}, {REVERSED, 8}}, {{WHOLE, 4}, {SPACED, 1}}};
    begin(&argc, &argv);
    print_errors();
    for (int i = 0; i < 8; i++)
        transfer(sides[i][world_rank], i);
    return finish();
}
