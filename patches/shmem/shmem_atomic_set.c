#include "calls/shmem.h"
#include "shim/catalogue/fix.h"
#include "shim/support/log.h"

extern const struct fix shmem_atomic_set;

static unsigned float_bits(float value)
{
    return (union {
               float real;
               unsigned bits;
           }){value}
        .bits;
}

static unsigned long double_bits(double value)
{
    return (union {
               double real;
               unsigned long bits;
           }){value}
        .bits;
}

static void set_float(float *target, float value, int pe)
{
    real_shmem_uint_atomic_set((unsigned *)target, float_bits(value), pe);
}

static void set_double(double *target, double value, int pe)
{
    real_shmem_ulong_atomic_set((unsigned long *)target, double_bits(value), pe);
}

static void set_float_in(shmem_context context, float *target, float value, int pe)
{
    real_shmem_ctx_uint_atomic_set(context, (unsigned *)target, float_bits(value), pe);
}

static void set_double_in(shmem_context context, double *target, double value, int pe)
{
    real_shmem_ctx_ulong_atomic_set(context, (unsigned long *)target, double_bits(value), pe);
}

/* A hook of its own, so that each function above is no more than a jump. */
static int count(struct shmem_atomic_call *call, const struct step *next)
{
    fix_engage(&shmem_atomic_set);
    return pass_on(call, next);
}

static const char *count_if_asked(void)
{
    if (log_is_verbose())
        fix_arm(&shmem_atomic_set);
    return NULL;
}

const struct fix shmem_atomic_set = {
    .id = "shmem-atomic-set",
    .summary = "shmem_atomic_set on a float or double stores an integer instead of its bits",
    .cause = "Open MPI passes the value to a uint64_t parameter, which converts it to a whole "
             "number.",
    .repair = "The bits of the value are stored with the library's integer set of the same width. "
              "The store stays atomic, and keeps NaN payloads, -0.0, infinities and denormals.",
    .calls = "shmem_float_atomic_set shmem_double_atomic_set shmem_ctx_float_atomic_set "
             "shmem_ctx_double_atomic_set shmem_float_set shmem_double_set",
    .upstream = "https://github.com/open-mpi/ompi/commit/5489bc081f",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_NONE,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 3)}),
    .needs = NEEDS({.function = "shmem_ctx_ulong_atomic_set",
                    .otherwise = "it lacks the atomics of OpenSHMEM 1.4"}),
    .after_start = count_if_asked,
    .hooks =
        HOOKS(INSTEAD_OF(shmem_float_atomic_set, set_float),
              INSTEAD_OF(shmem_double_atomic_set, set_double),
              INSTEAD_OF(shmem_ctx_float_atomic_set, set_float_in),
              INSTEAD_OF(shmem_ctx_double_atomic_set, set_double_in),
              INSTEAD_OF(shmem_float_set, set_float), INSTEAD_OF(shmem_double_set, set_double)),
    .late_hooks =
        HOOKS(ON(shmem_float_atomic_set, count), ON(shmem_double_atomic_set, count),
              ON(shmem_ctx_float_atomic_set, count), ON(shmem_ctx_double_atomic_set, count),
              ON(shmem_float_set, count), ON(shmem_double_set, count)),
};
