/* Every rank's part of many three-dimensional distributed arrays is packed, and read through a file
 * view. Right: the elements that the standard gives the rank, and the same arguments from
 * MPI_Type_get_contents.
 *
 * fix: darray-cyclic-block
 * ranks: 1
 * fails by: wrong-result
 * fails on: intel-2021.17.0
 * healthy on: debian-mpich
 * also fails on: intel-2021.13.1
 * also healthy on: mvapich-4.1 mpich-5.0.2
 * also refused on: debian-openmpi
 */
#include "expect.h"

#include <string.h>

enum { DIMENSIONS = 3, CELLS = 7 * 4 * 5, WAYS = 5, DEFAULT = MPI_DISTRIBUTE_DFLT_DARG };
static const int sizes[DIMENSIONS] = {7, 4, 5};
static int cells[CELLS], kinds[DIMENSIONS], blocks[DIMENSIONS], grid[DIMENSIONS];
static MPI_File file;

static int owner_of(int cell, int order)
{
    int places[DIMENSIONS], owner = 0;
    for (int nth = 0; nth < DIMENSIONS; nth++) {
        const int d = order == MPI_ORDER_C ? DIMENSIONS - 1 - nth : nth;
        const int usual = kinds[d] == MPI_DISTRIBUTE_CYCLIC ? 1 : (sizes[d] - 1) / grid[d] + 1;
        places[d] = cell % sizes[d] / (blocks[d] == DEFAULT ? usual : blocks[d]) % grid[d];
        cell /= sizes[d];
    }
    for (int d = 0; d < DIMENSIONS; d++)
        owner = owner * grid[d] + places[d];
    return owner;
}

static void check_contents(MPI_Datatype type, int is_large)
{
    int integers[4 + 4 * DIMENSIONS] = {0};
    MPI_Datatype item = MPI_DATATYPE_NULL;
#if MPI_VERSION >= 4
    MPI_Count counts[DIMENSIONS];
    if (is_large)
        MPI_Type_get_contents_c(type, 4 + 3 * DIMENSIONS, 0, DIMENSIONS, 1, integers, NULL, counts,
                                &item);
#endif
    if (!is_large) {
        int count, none, one, combiner;
        MPI_Type_get_envelope(type, &count, &none, &one, &combiner);
        expect("the integers", count, 4 + 4 * DIMENSIONS);
        MPI_Type_get_contents(type, 4 + 4 * DIMENSIONS, 0, 1, integers, NULL, &item);
    }
    expect("the item is MPI_INT", item == MPI_INT, 1);
    const int *const given = integers + (is_large ? 3 : 3 + DIMENSIONS);
    expect("the distributions differ", memcmp(given, kinds, sizeof kinds), 0);
    expect("the blocks differ", memcmp(given + DIMENSIONS, blocks, sizeof blocks), 0);
}

static void check_part(int ranks, int rank, int order, int is_large)
{
    int packed[CELLS], read[CELLS], bytes = 0, count = 0;
    MPI_Datatype type;
#if MPI_VERSION >= 4
    const MPI_Count wide[] = {sizes[0], sizes[1], sizes[2]};
    if (is_large)
        MPI_Type_create_darray_c(ranks, rank, DIMENSIONS, wide, kinds, blocks, grid, order, MPI_INT,
                                 &type);
#endif
    if (!is_large)
        MPI_Type_create_darray(ranks, rank, DIMENSIONS, sizes, kinds, blocks, grid, order, MPI_INT,
                               &type);
    MPI_Type_commit(&type);
    check_contents(type, is_large);
    MPI_Pack(cells, 1, type, packed, sizeof packed, &bytes, MPI_COMM_SELF);
    const int reads = !is_large && bytes > 0;
    if (reads) {
        MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL);
        MPI_File_read(file, read, bytes / (int)sizeof(int), MPI_INT, MPI_STATUS_IGNORE);
    }
    for (int cell = 0; cell < CELLS; cell++)
        if (owner_of(cell, order) == rank) {
            expect("a packed element", packed[count], cell);
            expect("an element of the file", reads ? read[count] : cell, cell);
            count++;
        }
    expect("the bytes", bytes, count * (long)sizeof(int));
    MPI_Type_free(&type);
}

int main(int argc, char **argv)
{
    static const int ways[WAYS][3] = {{MPI_DISTRIBUTE_NONE, DEFAULT, 1},
                                      {MPI_DISTRIBUTE_BLOCK, DEFAULT, 3},
                                      {MPI_DISTRIBUTE_BLOCK, 4, 2},
                                      {MPI_DISTRIBUTE_CYCLIC, DEFAULT, 2},
                                      {MPI_DISTRIBUTE_CYCLIC, 2, 2}};
    start(&argc, &argv);
    for (int cell = 0; cell < CELLS; cell++)
        cells[cell] = cell;
    file = scratch_file(MPI_COMM_SELF, "darray.tmp");
    MPI_File_write(file, cells, CELLS, MPI_INT, MPI_STATUS_IGNORE);
    for (int shape = 0; shape < WAYS * WAYS * WAYS && !failures; shape++) {
        int ranks = 1;
        for (int d = 0, rest = shape; d < DIMENSIONS; d++, rest /= WAYS) {
            const int *const way = ways[rest % WAYS];
            kinds[d] = way[0], blocks[d] = way[1], grid[d] = way[2];
            ranks *= grid[d];
        }
        for (int rank = 0; rank < ranks; rank++)
            for (int is_large = 0; is_large <= (MPI_VERSION >= 4); is_large++) {
                check_part(ranks, rank, MPI_ORDER_C, is_large);
                check_part(ranks, rank, MPI_ORDER_FORTRAN, is_large);
            }
    }
    MPI_File_close(&file);
    return finish();
}
