#include "checks/arguments/signature.h"

#include "checks/arguments/named_types.h"

#define BASE UINT64_C(0x100000001b3)

/* A type with more changes of basic type than this is compared by its size. */
enum { MOST_RUNS = 1 << 20 };

static const struct signature empty = {.shift = 1};

static struct signature join(struct signature a, struct signature b)
{
    return (struct signature){(mpi_count)((uint64_t)a.bytes + (uint64_t)b.bytes),
                              a.hash * b.shift + b.hash, a.shift * b.shift, a.untyped || b.untyped};
}

struct signature signature_repeat(struct signature item, mpi_count count)
{
    struct signature whole = empty;
    for (; count > 0; count /= 2, item = join(item, item))
        if (count % 2)
            whole = join(whole, item);
    return whole;
}

/* Types that hold the same values in the same bytes, such as MPI_INT and MPI_INTEGER, corrupt
 * nothing when they meet. Nor does MPI_BYTE, which programs use for data of any type. */
static struct signature of_element(mpi_type element, mpi_count size)
{
    const struct named_type *named = named_type(element);
    enum type_group group = named ? named->group : GROUP_UNKNOWN;
    if (group & (GROUP_BYTE | GROUP_PACKED | GROUP_UNKNOWN))
        return (struct signature){size, .shift = 1, .untyped = true};
    if (group == GROUP_FORTRAN_INTEGER)
        group = GROUP_SIGNED;
    if (size == 1)
        group = GROUP_CHARACTER;
    const bool two_reals = group == GROUP_COMPLEX;
    const mpi_count bytes = two_reals ? size / 2 : size;
    const uint64_t term = scramble((uint64_t)bytes << 16 | (two_reals ? GROUP_REAL : group));
    return signature_repeat((struct signature){bytes, term, BASE, false}, two_reals ? 2 : 1);
}

struct walk {
    struct signature signature;
    int runs;
};

static bool append_run(const struct typemap_run *run, void *context)
{
    struct walk *walk = context;
    const struct signature element = of_element(run->element, run->element_size);
    walk->signature = join(walk->signature, signature_repeat(element, run->count));
    return ++walk->runs < MOST_RUNS;
}

struct signature signature_of(const struct typemap *map, mpi_count size)
{
    struct signature signature = {size, .shift = 1, .untyped = size > 0};
    if (!map || size == 0)
        return signature;
    struct walk walk = {empty, 0};
    if (map->element != MPI_DATATYPE_NULL)
        signature = signature_repeat(of_element(map->element, size / map->elements), map->elements);
    else if (typemap_walk(map, 1, append_run, &walk))
        signature = walk.signature;
    return signature;
}
