/* The library gets each pair as one element of 8 bytes, and an operation that knows the gap. */
#include "patches/rma/support/plain_op.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/libraries/abi/open_mpi_window.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/typemap.h"

#include <stdlib.h>

extern const struct fix accumulate_short_int;

struct __attribute__((packed)) pair {
    short value, gap;
    int index;
};

#define KERNEL(name, wins)                                                                   \
    static void name(const void *in, void *inout, int *count, mpi_type *type,                \
                     struct op_module *module)                                               \
    {                                                                                        \
        const struct pair *offered = in;                                                     \
        (void)type, (void)module;                                                            \
        for (struct pair *held = inout, *end = held + *count; held < end; held++, offered++) \
            if (wins)                                                                        \
                held->value = offered->value, held->index = offered->index;                  \
    }
#define WINS_TIE (offered->value == held->value && offered->index < held->index)

// NOLINTBEGIN(readability-non-const-parameter): the library's signature
KERNEL(keep_least, offered->value < held->value || WINS_TIE)
KERNEL(keep_greatest, offered->value > held->value || WINS_TIE)

/* MPI_REPLACE may be used on a GPU's memory, which only the library can copy. */
static void replace(const void *in, void *inout, int *count, mpi_type *type,
                    struct op_module *module)
{
    (void)type, (void)module;
    buffer_transfer(inout, in, *count, MPI_SHORT_INT, MPI_COMM_SELF);
}
// NOLINTEND(readability-non-const-parameter)

struct places {
    mpi_aint *offsets;
    size_t count;
};

static bool note_pair(const struct typemap_run *run, void *context)
{
    struct places *const places = context;
    if (run->element == MPI_SHORT)
        places->offsets[places->count++] = run->offset;
    return true;
}

/* A committed type with an `element` in the place of each pair, or NULL. */
static mpi_type with_elements(mpi_type type, mpi_type element)
{
    const struct opal_datatype *facts = opal_type_of(type);
    const size_t pairs = facts->size / opal_type_of(MPI_SHORT_INT)->size;
    struct typemap *const map = typemap_read(type);
    struct places places = {malloc((pairs + 1) * sizeof(mpi_aint)), 0};
    mpi_type list, made = NULL;
    if (map && map->elements == 2 * (mpi_count)pairs && places.offsets &&
        fits_int((mpi_count)pairs) && typemap_walk(map, 1, note_pair, &places) &&
        mpi_Type_create_hindexed_block((int)pairs, 1, places.offsets, element, &list) ==
            MPI_SUCCESS) {
        if (mpi_Type_create_resized(list, facts->lb, facts->ub - facts->lb, &made) == MPI_SUCCESS)
            mpi_Type_commit(&made);
        mpi_Type_free(&list);
    }
    free(places.offsets);
    typemap_free(map);
    return made;
}

/* The two bytes of the gap land on the index, which then overwrites them. */
static mpi_type for_result(mpi_type type)
{
    mpi_type element, made = NULL;
    if (mpi_Type_create_hindexed(3, (int[]){2, 2, 4}, (mpi_aint[]){0, 4, 4}, MPI_BYTE, &element) ==
        MPI_SUCCESS) {
        made = with_elements(type, element);
        mpi_Type_free(&element);
    }
    return made;
}

/* An accumulate's datatype is built from one predefined type, and no other has these two parts. */
static bool is_of_pairs(mpi_type type)
{
    const uint32_t parts = opal_type_of(MPI_SHORT_INT)->basic_types;
    return open_mpi_is_committed(type) && opal_type_of(type)->basic_types == parts;
}

static int issue(struct accumulate_call *call, const struct step *next)
{
    return next ? pass_on(call, next)
                : mpi_Get_accumulate(call->sendbuf, 1, call->origin_type, call->recvbuf, 1,
                                     call->result_type, call->target, call->displacement, 1,
                                     call->target_type, call->op, call->window);
}

static int with_whole_pairs(struct accumulate_call *call, const struct step *next)
{
    const bool sends = call->op != MPI_NO_OP, fetches = call->result_type;
    mpi_type made[] = {with_elements(call->target_type, MPI_INT64_T),
                       sends ? with_elements(call->origin_type, MPI_INT64_T) : NULL,
                       fetches ? for_result(call->result_type) : NULL};
    union plain_op op;
    if (!made[0] || (sends && !made[1]) || (fetches && !made[2])) {
        fix_give_up(&accumulate_short_int, "the pairs cannot be listed");
    } else if (fix_engage(&accumulate_short_int)) {
        call->target_type = made[0];
        call->result_type = made[2];
        if (sends) {
            call->origin_type = made[1];
            call->op = plain_op_copy(&op, MPI_MINLOC,
                                     call->op == MPI_MINLOC   ? keep_least
                                     : call->op == MPI_MAXLOC ? keep_greatest
                                                              : replace);
        }
    }
    const int error = issue(call, next);
    for (size_t i = 0; i < COUNT_OF(made); i++)
        if (made[i])
            mpi_Type_free(&made[i]);
    return error;
}

/* Of the components, osc/rdma and osc/sm apply the operation at the origin. osc/sm gives its
 * windows no name, and is right unless it reduces a derived type. */
static bool can_mend(const struct accumulate_call *call)
{
    const bool reduces = call->op == MPI_MINLOC || call->op == MPI_MAXLOC;
    if ((!reduces && call->op != MPI_REPLACE && call->op != MPI_NO_OP) ||
        call->target == MPI_PROC_NULL || !is_of_pairs(call->target_type) ||
        (call->op != MPI_NO_OP && !is_of_pairs(call->origin_type)) ||
        (call->result_type && !is_of_pairs(call->result_type)))
        return false;
    if (window_is_of(call->window, "rdma") && call->op == MPI_REPLACE && !world_exists()) {
        fix_give_up(&accumulate_short_int, "the program uses only sessions");
        return false;
    }
    if (window_is_of(call->window, "rdma"))
        return true;
    const bool is_at_risk =
        reduces && (call->target_type != MPI_SHORT_INT || call->origin_type != MPI_SHORT_INT);
    if (!window_name(call->window).text[0])
        return is_at_risk;
    if (is_at_risk || window_is_renamed(call->window))
        fix_give_up(&accumulate_short_int,
                    "the window is renamed, or is not osc/rdma's or osc/sm's");
    return false;
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    return UNLIKELY(is_of_pairs(call->target_type)) && can_mend(call) ? with_whole_pairs(call, next)
                                                                      : pass_on(call, next);
}

static int watch_fetch(struct fetch_call *call, const struct step *next)
{
    if (LIKELY(call->datatype != MPI_SHORT_INT))
        return pass_on(call, next);
    struct accumulate_call longer = {.sendbuf = call->sendbuf,
                                     .recvbuf = call->recvbuf,
                                     .origin_type = MPI_SHORT_INT,
                                     .result_type = MPI_SHORT_INT,
                                     .target_type = MPI_SHORT_INT,
                                     .target = call->target,
                                     .displacement = call->displacement,
                                     .op = call->op,
                                     .window = call->window};
    return can_mend(&longer) ? with_whole_pairs(&longer, NULL) : pass_on(call, next);
}

const struct fix accumulate_short_int = {
    .id = "accumulate-short-int",
    .summary = "Accumulating MPI_SHORT_INT gives wrong values",
    .cause = "Open MPI's osc/rdma component assumes that a predefined type has no gap inside it, "
             "and so do the others within a derived type. This one has two bytes between the short "
             "and the int.",
    .repair = "The call gets datatypes in which a pair is one element of 8 bytes, and an operation "
              "that skips the gap.",
    .limits = "A target's gaps are read and written back, so a put into them at the same time may "
              "be lost. Each call lists the pairs of its datatypes. osc/pt2pt, osc/ucx and a "
              "renamed window only warn.",
    .calls =
        "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = op_layout_check,
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_TWO_PARTS | WITH_DERIVED_TYPE, watch),
                   ON_FAMILY_CALLS(fetch, ANY_FORM, WITH_TWO_PARTS, watch_fetch)),
};
