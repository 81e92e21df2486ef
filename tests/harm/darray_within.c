/* A distributed array of a derived type is put into another type. Both ingredients are freed, and
 * the program then reads the whole nest back. Each attribute is deleted once.
 *
 * drives: darray-cyclic-block
 * ranks: 1
 * runs on: intel-2021.17.0 debian-mpich
 */
#include "expect.h"

#include <string.h>

static int deletions;

static int count_deletion(MPI_Datatype type, int key, void *value, void *state)
{
    (void)type, (void)key, (void)value, (void)state;
    deletions++;
    return MPI_SUCCESS;
}

/* Returns the ingredient, and frees the type. */
static MPI_Datatype take_apart(MPI_Datatype type, int wanted, int *integers)
{
    int count, addresses, types, combiner;
    MPI_Aint places[2];
    MPI_Datatype inner;
    MPI_Type_get_envelope(type, &count, &addresses, &types, &combiner);
    expect("the combiner", combiner, wanted);
    MPI_Type_get_contents(type, count, addresses, 1, integers, places, &inner);
    MPI_Type_free(&type);
    return inner;
}

int main(int argc, char **argv)
{
    const int given[] = {4,
                         3,
                         2,
                         7,
                         5,
                         MPI_DISTRIBUTE_CYCLIC,
                         MPI_DISTRIBUTE_BLOCK,
                         2,
                         MPI_DISTRIBUTE_DFLT_DARG,
                         2,
                         2,
                         MPI_ORDER_C};
    int got[sizeof given / sizeof *given], key, size;
    MPI_Aint first, extent;
    MPI_Datatype array, outer;
    start(&argc, &argv);
    MPI_Datatype item = resized(vector_of(1, 1, 1, MPI_INT), 12);
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, count_deletion, &key, NULL);
    MPI_Type_set_attr(item, key, NULL);
    MPI_Type_create_darray(4, 3, 2, given + 3, given + 5, given + 7, given + 9, MPI_ORDER_C, item,
                           &array);
    MPI_Type_set_attr(array, key, NULL);
    MPI_Type_contiguous(2, array, &outer);
    MPI_Type_free(&item);
    MPI_Type_free(&array);

    MPI_Type_size(outer, &size);
    MPI_Type_get_extent(outer, &first, &extent);
    expect("the size", size, 2 * 3 * 2 * sizeof(int));
    expect("the extent", extent, 2L * 7 * 5 * 12);
    array = take_apart(outer, MPI_COMBINER_CONTIGUOUS, got);
    item = take_apart(array, MPI_COMBINER_DARRAY, got);
    expect("the arguments differ", memcmp(got, given, sizeof given), 0);
    MPI_Type_free(&item);
    expect("deleted attributes", deletions, 2);
    MPI_Type_free_keyval(&key);
    return finish();
}
