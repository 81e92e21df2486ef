#include "shim/catalogue/fix.h"
#include "shim/mpi/object_table.h"
#include "shim/mpi/type_contents.h"

extern const struct fix darray_cyclic_block;

/* The record of our type. The library's own answers the program's questions about it. */
struct original {
    struct record record;
    mpi_type type;
};

static void drop_original(struct record *record)
{
    mpi_Type_free(&((struct original *)record)->type);
}

static const struct record_type originals = {KIND_DATATYPE, sizeof(struct original),
                                             .free = drop_original};

/* Of the divided dimensions, only a cyclic one that is the fastest gets its whole extent. */
static bool meets_fault(const struct type_make_call *call)
{
    bool has_short_extent = false;
    for (int nth = 0; nth < call->count; nth++) {
        const int d = (int)dimension_at(nth, call->count, call->order);
        const bool is_cyclic = call->distributions[d] == MPI_DISTRIBUTE_CYCLIC;
        if (is_cyclic && call->blocks[d] > 1 && has_short_extent)
            return true;
        has_short_extent |= call->grid[d] > 1 && (nth > 0 || !is_cyclic);
    }
    return false;
}

/* The array of dimension `d` alone, of items of the type `inner`. */
static int make_dimension(const struct type_make_call *call, const struct step *next, int d,
                          mpi_type inner)
{
    struct type_make_call one = *call;
    for (int later = d + 1; later < call->count; later++) /* the grid is row-major in any order */
        one.rank /= call->grid[later];
    one.ranks = call->grid[d];
    one.rank %= one.ranks;
    one.count = 1;
    if (call->symbol->large)
        one.global_sizes.wide += d;
    else
        one.global_sizes.narrow += d;
    one.distributions += d;
    one.blocks += d;
    one.grid += d;
    one.oldtype = inner;
    return pass_on(&one, next);
}

/* MPI_DATATYPE_NULL if the library refuses. It overwrites the call's result. */
static mpi_type make_nest(const struct type_make_call *call, const struct step *next)
{
    mpi_type nest = call->oldtype;
    for (int nth = 0; nth < call->count && nest != MPI_DATATYPE_NULL; nth++) {
        const int error =
            make_dimension(call, next, (int)dimension_at(nth, call->count, call->order), nest);
        if (nth > 0)
            mpi_Type_free(&nest);
        nest = error == MPI_SUCCESS ? mpi_type_load(call->newtype, 0) : MPI_DATATYPE_NULL;
    }
    return nest;
}

static int create(struct type_make_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || !meets_fault(call) || !fix_engage(&darray_cyclic_block))
        return error;
    fix_arm(&darray_cyclic_block);
    const struct original original = {.type = mpi_type_load(call->newtype, 0)};
    mpi_type nest = make_nest(call, next);
    if (nest != MPI_DATATYPE_NULL && !record_add(&originals, nest, &original.record))
        mpi_Type_free(&nest);
    if (nest == MPI_DATATYPE_NULL)
        fix_give_up(&darray_cyclic_block, "there is no memory for another datatype");
    mpi_type_store(call->newtype, 0, nest == MPI_DATATYPE_NULL ? original.type : nest);
    return MPI_SUCCESS;
}

static mpi_type as_made(mpi_type type)
{
    const struct original *original = (struct original *)record_find(&originals, type);
    return original ? original->type : type;
}

static int tell(struct type_contents_call *call, const struct step *next)
{
    call->datatype = as_made(call->datatype);
    return pass_on(call, next);
}

static int tell_large(struct large_type_contents_call *call, const struct step *next)
{
    call->datatype = as_made(call->datatype);
    return pass_on(call, next);
}

const struct fix darray_cyclic_block = {
    .id = "darray-cyclic-block",
    .summary = "A distributed array with cyclic blocks sends and receives the wrong elements if a "
               "faster dimension is divided too",
    .cause = "Within a cyclic block, Intel MPI steps by the length of a rank's part of a row, and "
             "not by the whole row. A matrix that is cyclic in both dimensions is right.",
    .repair =
        "The program gets a nest of one-dimensional distributed arrays, with the same type map. "
        "MPI_Type_get_envelope and MPI_Type_get_contents still describe what it asked for.",
    .calls = "MPI_Type_create_darray",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES(RANGE_INTEL_MPI),
    .needs = NEEDS(NEED_MPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(Type_create_darray, create)),
    .late_hooks = HOOKS(ON_FAMILY(type_contents, tell), ON_FAMILY(large_type_contents, tell_large)),
};
