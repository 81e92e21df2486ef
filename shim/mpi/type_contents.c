#include "shim/mpi/type_contents.h"

#include <stdlib.h>

struct envelope {
    mpi_count integers, addresses, counts, types;
    int combiner;
};

/* The plain call raises an error for a type that a large-count constructor made. */
static struct envelope envelope_of(mpi_type type)
{
    if (mpi_has(Type_get_envelope_c)) {
        struct envelope wide = {.combiner = MPI_COMBINER_NAMED};
        mpi_Type_get_envelope_c(type, &wide.integers, &wide.addresses, &wide.counts, &wide.types,
                                &wide.combiner);
        return wide;
    }
    int integers = 0, addresses = 0, types = 0, combiner = MPI_COMBINER_NAMED;
    mpi_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    return (struct envelope){integers, addresses, 0, types, combiner};
}

int type_combiner(mpi_type type)
{
    return envelope_of(type).combiner;
}

bool type_is_predefined(mpi_type type)
{
    const int combiner = mpi_is_built_in(type) ? MPI_COMBINER_NAMED : type_combiner(type);
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
           combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
}

void type_release(mpi_type type)
{
    if (!type_is_predefined(type))
        mpi_Type_free(&type);
}

bool type_contents_get(struct type_contents *contents, mpi_type type)
{
    const struct envelope has = envelope_of(type);
    const mpi_count words = has.addresses + has.counts + has.types + 2 * has.integers;
    mpi_count *const addresses = calloc((size_t)words + 1, sizeof *addresses);
    if (!addresses)
        return false;
    mpi_count *const counts = addresses + has.addresses, *const integers = counts + has.counts;
    struct mpi_type_cell *const types = (struct mpi_type_cell *)(integers + has.integers);
    int *const narrow = (int *)(integers + has.integers + has.types);

    const int error = mpi_has(Type_get_contents_c)
                          ? mpi_Type_get_contents_c(type, has.integers, has.addresses, has.counts,
                                                    has.types, narrow, addresses, counts, types)
                          : mpi_Type_get_contents(type, (int)has.integers, (int)has.addresses,
                                                  (int)has.types, narrow, addresses, types);
    if (error != MPI_SUCCESS) {
        free(addresses);
        return false;
    }
    for (mpi_count i = 0; i < has.integers; i++)
        integers[i] = narrow[i];
    *contents = (struct type_contents){
        .combiner = has.combiner,
        .large = has.counts > 0,
        .integers = integers,
        .addresses = addresses,
        .counts = counts,
        .types = types,
        .type_count = (size_t)has.types,
        .memory = addresses,
    };
    return true;
}

void type_contents_release(struct type_contents *contents)
{
    for (size_t i = 0; i < contents->type_count; i++)
        type_release(mpi_type_load(contents->types, i));
    free(contents->memory);
}

static const mpi_count *take(const mpi_count **list, mpi_count length)
{
    const mpi_count *first = *list;
    *list += length;
    return first;
}

const mpi_count *type_contents_integers(struct type_contents *contents, mpi_count length)
{
    return take(&contents->integers, length);
}

const mpi_count *type_contents_counts(struct type_contents *contents, mpi_count length)
{
    return take(contents->large ? &contents->counts : &contents->integers, length);
}

const mpi_count *type_contents_addresses(struct type_contents *contents, mpi_count length)
{
    return take(contents->large ? &contents->counts : &contents->addresses, length);
}
