#include "calls/shmem.h"
#include "shim/catalogue/fix.h"

extern const struct fix shmem_lock_release;

static int quiet_first(struct shmem_lock_call *call, const struct step *next)
{
    if (fix_engage(&shmem_lock_release))
        real_shmem_quiet();
    return pass_on(call, next);
}

const struct fix shmem_lock_release = {
    .id = "shmem-lock-release",
    .summary = "Updates that are made under an OpenSHMEM lock are lost",
    .cause = "Open MPI's ticket lock lets the next PE in before the stores of the critical "
             "section have arrived.",
    .repair = "A quiet comes before the release, as the specification requires.",
    .limits = "The Fortran binding is not mended.",
    .calls = "shmem_clear_lock",
    .upstream = "https://github.com/open-mpi/ompi/commit/64da233022",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 7)},
                      {LIBRARY_OSHMEM, .since = VERSION(5, 0, 0), .fixed_in = VERSION(5, 0, 1)}),
    .hooks = HOOKS(ON(shmem_clear_lock, quiet_first)),
};
