#include "calls/mpi.h"
#include "patches/support/mpich_parameter.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_op.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/typemap.h"

#include <stdlib.h>

extern const struct fix unsigned_minmax;

static struct mpich_parameter yaksa_reduces;
static bool has_threads;
static const char needs_yaksa[] = "this MPICH needs yaksa for data on a GPU";

/* Before 4.0.7 and 4.1.2, MPI_UNSIGNED_LONG is another name for MPI_UINT64_T. */
static bool has_own_kernels(const struct library *library)
{
    const unsigned version = library->version;
    return library_is(library, LIBRARY_MPICH) ||
           (library_is(library, LIBRARY_OPEN_MPI) && library_is_known(library) &&
            version >= VERSION(4, 0, 7) &&
            (version < VERSION(4, 1, 0) || version >= VERSION(4, 1, 2)));
}

static bool may_leave_yaksa(const struct library *library)
{
    const char *text = mpich_parameter_text("ENABLE_YAKSA_REDUCTION");
    (void)library;
    return !text || strtol(text, NULL, 0) == 0;
}

static bool compares_unsigned(mpi_op op, mpi_type type)
{
    struct typemap *map = op == MPI_MIN || op == MPI_MAX ? typemap_read(type) : NULL;
    mpi_type element = map ? map->element : NULL;
    typemap_free(map);
    return element == MPI_UNSIGNED_CHAR || element == MPI_UNSIGNED_SHORT ||
           element == MPI_UNSIGNED || element == MPI_UNSIGNED_LONG ||
           element == MPI_UNSIGNED_LONG_LONG || element == MPI_UINT8_T || element == MPI_UINT16_T ||
           element == MPI_UINT32_T || element == MPI_UINT64_T;
}

/* A collective copies a GPU's data to the host first, so MPICH's own loops can serve it. */
static int watch_reduction(struct reduce_call *call, const struct step *next)
{
    if (!compares_unsigned(call->op, call->datatype))
        return pass_on(call, next);
    if (has_threads || call->symbol->form != BLOCKING ||
        call->symbol->function == CALL_Reduce_local) {
        fix_give_up(&unsigned_minmax, needs_yaksa);
        return pass_on(call, next);
    }
    fix_engage(&unsigned_minmax);
    mpich_parameter_write(&yaksa_reduces, 0);
    const int error = pass_on(call, next);
    mpich_parameter_write(&yaksa_reduces, yaksa_reduces.given);
    return error;
}

static int warn_of_reduction(struct reduce_call *call, const struct step *next)
{
    if (compares_unsigned(call->op, call->datatype) &&
        (call->symbol->function == CALL_Reduce_local || comm_rank(call->comm) == 0))
        fix_tell_refusal(&unsigned_minmax);
    return pass_on(call, next);
}

static int warn_of_accumulate(struct accumulate_call *call, const struct step *next)
{
    if (compares_unsigned(call->op, call->target_type))
        fix_tell_refusal(&unsigned_minmax);
    return pass_on(call, next);
}

static bool serves_a_gpu(const struct library *library)
{
    enum { KINDS = 3 }; /* CUDA, Level Zero and HIP */
    int (*query)(int, int *) =
        (int (*)(int, int *))library_function(library, "PMPIX_GPU_query_support");
    int supported = 0;
    for (int kind = 0; query && kind < KINDS && !supported; kind++)
        query(kind, &supported);
    return supported;
}

static const char *leave_yaksa(const struct library *library)
{
    mpich_parameter_open(&yaksa_reduces, "MPIR_CVAR_ENABLE_YAKSA_REDUCTION");
    has_threads = mpich_has_threads();
    if (!yaksa_reduces.handle)
        return "the library has no MPIR_CVAR_ENABLE_YAKSA_REDUCTION to turn off";
    if (yaksa_reduces.given && serves_a_gpu(library)) {
        fix_mends_part(&unsigned_minmax, needs_yaksa);
        fix_arm(&unsigned_minmax);
    } else {
        mpich_parameter_write(&yaksa_reduces, 0);
    }
    return NULL;
}

static const char *choose_kernels(void)
{
    const struct library *library = library_of(API_MPI);
    if (library_is(library, LIBRARY_MPICH))
        return leave_yaksa(library);
    int *const column = op_column_of(library, library->version >= VERSION(5, 0, 0) ? 0x33 : 0x30);
    if (!column)
        return "this library has no separate kernels for MPI_UNSIGNED_LONG";
    *column = COLUMN_UINT64;
    return NULL;
}

const struct fix unsigned_minmax = {
    .id = "unsigned-minmax",
    .summary = "MPI_MIN and MPI_MAX compare unsigned integers as signed",
    .cause = "Open MPI compiles its kernels for MPI_UNSIGNED_LONG, which is size_t, for signed "
             "long. MPICH reduces through yaksa, which has one kernel for the signed and the "
             "unsigned type of each width.",
    .repair = "Open MPI's table is changed to use the uint64_t kernels. An MPICH that serves no "
              "GPU uses its own loops instead of yaksa, unless you set "
              "MPIR_CVAR_ENABLE_YAKSA_REDUCTION.",
    .limits = "An MPICH that serves a GPU needs yaksa. There, only blocking collectives without "
              "MPI_THREAD_MULTIPLE are mended, and other calls warn. What a bare rank computes "
              "stays wrong. Without yaksa, all accumulates take the path of "
              "accumulate-dense-struct, so every rank that makes them needs that fix. Open MPI's "
              "short accumulates have a fault of their own: accumulate-unsigned.",
    .calls = "MPI_Reduce* MPI_Allreduce MPI_Scan MPI_Exscan MPI_Accumulate MPI_Get_accumulate "
             "MPI_Raccumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .upstream = "https://github.com/open-mpi/ompi/issues/10525",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_NONE,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 7), .fixed_in = VERSION(4, 1, 0)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 2), .fixed_in = VERSION(4, 1, 5)},
                      {LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 3)}),
    .needs =
        NEEDS({.holds = has_own_kernels,
               .otherwise = "this library has no separate kernels for MPI_UNSIGNED_LONG"},
              {.only_on = LIBRARY_MPICH,
               .holds = may_leave_yaksa,
               .otherwise = "MPIR_CVAR_ENABLE_YAKSA_REDUCTION is set, and yaksa has the fault"}),
    .after_start = choose_kernels,
    .order = ORDER_LAST,
    .late_hooks =
        HOOKS(ON_FAMILY(reduce, watch_reduction), ON_FAMILY(accumulate, warn_of_accumulate)),
    .warning_hooks =
        HOOKS(ON_FAMILY(reduce, warn_of_reduction), ON_FAMILY(accumulate, warn_of_accumulate)),
};
