/* MPI_Pack_external and MPI_Unpack_external of random nests of every type constructor, around a
 * record of a char and a short. Right: as MPI_Pack and MPI_Unpack, with each short's bytes swapped.
 *
 * fix: external32-struct
 * ranks: 1
 * fails by: crash wrong-result
 * fails on: debian-mpich
 * healthy on: debian-openmpi
 * also fails on: mpich-4.3.2 abi-mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 * also healthy on: openmpi-5.0.11
 */
#include "expect.h"

#include <stdlib.h>
#include <string.h>

enum { CONSTRUCTORS = 12, TYPES = 600, ITEMS = 2, RECORD_BYTES = 3 };

static int pick(int from, int to)
{
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    return from + (int)(state >> 16) % (to - from + 1);
}

/* Each constructor in its large-count form too, where the library has those. */
#if MPI_VERSION >= 4
#define CONSTRUCT(name, narrow, wide) (pick(0, 1) ? name narrow : name##_c wide)
#else
#define CONSTRUCT(name, narrow, wide) (name narrow)
#endif

static MPI_Datatype make_array(int distributed, MPI_Datatype item)
{
    int sizes[3], lengths[3], starts[3], kinds[3], arguments[3], grid[3], ranks = 1;
    const int dimensions = pick(1, 3), order = pick(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    MPI_Count wide[3][3];
    MPI_Datatype type;
    for (int d = 0; d < dimensions; d++) {
        static const int all[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
        wide[0][d] = sizes[d] = pick(2, dimensions == 1 ? 11 : 5);
        wide[1][d] = lengths[d] = pick(1, sizes[d]);
        wide[2][d] = starts[d] = pick(0, sizes[d] - lengths[d]);
        kinds[d] = all[pick(0, 2)];
        grid[d] = kinds[d] == MPI_DISTRIBUTE_NONE ? 1 : 2;
        arguments[d] = kinds[d] == MPI_DISTRIBUTE_NONE || pick(0, 1) ? MPI_DISTRIBUTE_DFLT_DARG
                       : kinds[d] == MPI_DISTRIBUTE_BLOCK            ? sizes[d] - 1
                                                                     : pick(1, sizes[d] - 1);
        ranks *= grid[d];
    }
    const int rank = pick(0, ranks - 1);
    if (distributed)
        CONSTRUCT(MPI_Type_create_darray,
                  (ranks, rank, dimensions, sizes, kinds, arguments, grid, order, item, &type),
                  (ranks, rank, dimensions, wide[0], kinds, arguments, grid, order, item, &type));
    else
        CONSTRUCT(MPI_Type_create_subarray,
                  (dimensions, sizes, lengths, starts, order, item, &type),
                  (dimensions, wide[0], wide[1], wide[2], order, item, &type));
    return type;
}

static MPI_Datatype make(int constructor, MPI_Datatype item)
{
    MPI_Aint lower_bound, extent;
    MPI_Type_get_extent(item, &lower_bound, &extent);
    const int count = pick(1, 3), length = pick(1, 2), stride = pick(2, 3);
    const int lengths[] = {length, pick(0, 2), 1}, places[] = {5, pick(0, 3), 7};
    const MPI_Aint bytes[] = {5 * extent, places[1] * extent, 7 * extent + 2};
    const MPI_Count wide[][3] = {
        {length, lengths[1], 1}, {5, places[1], 7}, {bytes[0], bytes[1], bytes[2]}};
    const MPI_Datatype members[] = {item, item, item};
    MPI_Datatype type;
    switch (constructor) {
    case 0:
        MPI_Type_dup(item, &type);
        break;
    case 1:
        CONSTRUCT(MPI_Type_contiguous, (count, item, &type), (count, item, &type));
        break;
    case 2:
        CONSTRUCT(MPI_Type_vector, (count, length, stride, item, &type),
                  (count, length, stride, item, &type));
        break;
    case 3:
        CONSTRUCT(MPI_Type_create_hvector, (count, length, -stride * extent, item, &type),
                  (count, length, stride * extent + 2, item, &type));
        break;
    case 4:
        CONSTRUCT(MPI_Type_indexed, (count, lengths, places, item, &type),
                  (count, wide[0], wide[1], item, &type));
        break;
    case 5:
        CONSTRUCT(MPI_Type_create_hindexed, (count, lengths, bytes, item, &type),
                  (count, wide[0], wide[2], item, &type));
        break;
    case 6:
        CONSTRUCT(MPI_Type_create_indexed_block, (count, length, places, item, &type),
                  (count, length, wide[1], item, &type));
        break;
    case 7:
        CONSTRUCT(MPI_Type_create_hindexed_block, (count, length, bytes, item, &type),
                  (count, length, wide[2], item, &type));
        break;
    case 8:
        CONSTRUCT(MPI_Type_create_struct, (count, lengths, bytes, members, &type),
                  (count, wide[0], wide[2], members, &type));
        break;
    case 9:
        CONSTRUCT(MPI_Type_create_resized, (item, lower_bound - 2, extent + 4, &type),
                  (item, lower_bound, extent + 2, &type));
        break;
    default:
        type = make_array(constructor == 10, item);
    }
    MPI_Type_free(&item);
    return type;
}

static void compare(const char *what, MPI_Datatype type)
{
    MPI_Aint lower_bound, extent, first, span, position = 0, needed;
    int size, native_position = 0;
    MPI_Type_get_extent(type, &lower_bound, &extent);
    MPI_Type_get_true_extent(type, &first, &span);
    MPI_Type_size(type, &size);
    size *= ITEMS;
    span += (ITEMS - 1) * extent;
    unsigned char *const data = calloc(3 * span + 2 * (size_t)size, 1);
    unsigned char *const got = data + span, *const wanted = got + span;
    unsigned char *const native = wanted + span, *const external = native + size;
    for (MPI_Aint i = 0; i < span; i++)
        data[i] = (unsigned char)(i % 251 + 1);

    MPI_Pack_external_size("external32", ITEMS, type, &needed);
    MPI_Pack_external("external32", data - first, ITEMS, type, external, size, &position);
    MPI_Pack(data - first, ITEMS, type, native, size, &native_position, MPI_COMM_SELF);
    expect(what, needed, size);
    expect(what, position, size);
    for (int i = 0; i < size; i++)
        if (!expect(what, external[i], native[i + (int[]){0, 1, -1}[i % RECORD_BYTES]]))
            break;

    position = native_position = 0;
    MPI_Unpack_external("external32", external, size, &position, got - first, ITEMS, type);
    MPI_Unpack(native, size, &native_position, wanted - first, ITEMS, type, MPI_COMM_SELF);
    expect(what, memcmp(got, wanted, span), 0);
    free(data);
}

int main(int argc, char **argv)
{
    start(&argc, &argv);
    for (int t = 0; t < TYPES; t++) {
        const int inner = t % CONSTRUCTORS, outer = t / CONSTRUCTORS % CONSTRUCTORS;
        char what[64];
        snprintf(what, sizeof what, "type %d, constructor %d of %d", t, outer, inner);
        MPI_Datatype type = committed(make(outer, make(inner, struct_of(MPI_CHAR, MPI_SHORT, 2))));
        compare(what, type);
        MPI_Type_free(&type);
    }
    return finish();
}
