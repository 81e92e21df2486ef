#include "patches/io/support/flat_type.h"

extern const struct fix accumulate_dense_struct;

/* MPICH builds a distributed array from structs. */
static bool is_struct(struct type_contents *contents)
{
    return contents->combiner == MPI_COMBINER_STRUCT || contents->combiner == MPI_COMBINER_DARRAY;
}

/* An accumulate's type has elements of one kind, or else it has pairs. */
static bool make_flat(struct record *record, void *type)
{
    struct flat_buffer_type *const known = (struct flat_buffer_type *)record;
    struct typemap *const map = type_has_constructor(type, is_struct) ? typemap_read(type) : NULL;
    known->flat = NULL;
    if (map && map->element != MPI_DATATYPE_NULL && !map->has_pair &&
        !flat_type_make(map, &known->flat)) {
        known->flat = NULL;
        fix_give_up(&accumulate_dense_struct, "there is no memory for a list of the blocks");
    }
    typemap_free(map);
    return true;
}

static int give_a_list(struct accumulate_call *call, const struct step *next)
{
    static const struct record_type flat_types = {KIND_DATATYPE, sizeof(struct flat_buffer_type),
                                                  .create = make_flat,
                                                  .free = flat_buffer_type_free};
    if (call->target_type == MPI_DATATYPE_NULL || call->target == MPI_PROC_NULL ||
        call->target_count <= 0 || call->op == MPI_NO_OP || type_is_predefined(call->target_type))
        return pass_on(call, next);
    struct flat_buffer_type spare;
    const struct flat_buffer_type *known =
        (struct flat_buffer_type *)record_get(&flat_types, call->target_type, &spare.record);
    if (known && known->flat && fix_engage(&accumulate_dense_struct))
        call->target_type = known->flat;
    return pass_on(call, next);
}

const struct fix accumulate_dense_struct = {
    .id = "accumulate-dense-struct",
    .summary =
        "An accumulate stops on an assertion if its target type holds a struct whose members "
        "touch",
    .cause = "Where MPICH reduces without yaksa, it lists the target's blocks. yaksa counts such a "
             "struct as several blocks, and lists it as one. That path serves long double and "
             "complex numbers, and all types beside the fix unsigned-minmax.",
    .repair =
        "The call gets a target type with the same type map, built as a plain list of blocks. "
        "Accumulates are watched only after the program has committed a struct.",
    .limits = "Not mended: structs of pair types.",
    .calls = "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 0)}),
    .needs = NEEDS(NEED_MPICH),
    .hooks = HOOKS(ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_DERIVED_TYPE, give_a_list)),
};
