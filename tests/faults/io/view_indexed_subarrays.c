/* Nested datatypes as a file's view and as a buffer's type. The first strings subarrays together,
 * as PnetCDF does for several variables. The others are drawn from every constructor, with empty
 * blocks and moved bounds. Right: the bytes land where MPI_Unpack puts them.
 *
 * fix: view-indexed-subarrays
 * ranks: 1
 * environment: OMPI_MCA_io=^ompio
 * fails by: wrong-result crash error
 * fails on: debian-mpich debian-openmpi
 * also fails on: mpich-3.4.3 mpich-4.0.3 openmpi-4.0.5 openmpi-5.0.11 intel-2021.17.0
 * also healthy on: mpich-4.1.1
 */
#include "typed_file.h"

static int draw(int choices)
{
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    return (int)(state >> 16) % choices;
}

/* Its data ascends and lies within its bounds, as a view demands. It takes the old type over. */
static MPI_Datatype wrap(MPI_Datatype old)
{
    MPI_Datatype type;
    MPI_Aint lb, extent, first, length;
    MPI_Type_get_extent(old, &lb, &extent);
    MPI_Type_get_true_extent(old, &first, &length);
    const int lengths[] = {draw(3), 1 + draw(2)}, places[] = {draw(2), 3};
    const MPI_Aint offsets[] = {places[0] * extent, 3 * extent + 4};
    switch (draw(9)) {
    case 0:
        MPI_Type_contiguous(2, old, &type);
        break;
    case 1:
        MPI_Type_vector(2, lengths[1], 3, old, &type);
        break;
    case 2:
        MPI_Type_indexed(2, lengths, places, old, &type);
        break;
    case 3:
        MPI_Type_create_hindexed(2, lengths, offsets, old, &type);
        break;
    case 4:
        MPI_Type_create_hindexed_block(2, lengths[1], offsets, old, &type);
        break;
    case 5:
        MPI_Type_create_struct(2, lengths, offsets, (MPI_Datatype[]){old, old}, &type);
        break;
    case 6:
        MPI_Type_create_resized(old, places[0] ? first : lb, extent + 4, &type);
        break;
    case 7:
        MPI_Type_create_subarray(1, (int[]){3}, &lengths[1], places, MPI_ORDER_C, old, &type);
        break;
    default:
        MPI_Type_dup(old, &type);
    }
    if (old != MPI_INT)
        MPI_Type_free(&old);
    return type;
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype tile, tiles;
    MPI_Type_create_subarray(2, (int[]){4, 6}, (int[]){2, 3}, (int[]){1, 2}, MPI_ORDER_C, MPI_BYTE,
                             &tile);
    MPI_Type_create_hindexed(2, (int[]){1, 2}, (MPI_Aint[]){0, 48}, tile, &tiles);
    MPI_Type_free(&tile);
    check_in_file(tiles, 0);
    const int types = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 200;
    for (int number = 1; number <= types && !failures; number++)
        check_in_file(wrap(wrap(number % 2 ? wrap(MPI_INT) : MPI_INT)), number);
    return finish();
}
