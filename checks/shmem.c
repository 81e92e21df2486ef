/* The target of an OpenSHMEM atomic. Open MPI lets a misaligned one through, and meets the others
 * with an abort that names no line, or with a crash where it was built without its checks. */
#include "calls/shmem.h"
#include "checks/findings/finding.h"
#include "shim/catalogue/check.h"

const struct rule shmem_pe_out_of_range = {"shmem-pe-out-of-range",
                                           "an OpenSHMEM atomic names a PE that the job lacks"};
const struct rule shmem_not_symmetric = {
    "shmem-not-symmetric", "an OpenSHMEM atomic's target is neither static nor in the heap"};
const struct rule shmem_not_aligned = {
    "shmem-not-aligned", "an OpenSHMEM atomic's target is not aligned to the size of its type"};

static int my_pe, pes;

static void count_pes(void)
{
    my_pe = real_shmem_my_pe();
    pes = real_shmem_n_pes();
}

static int check_target(struct shmem_atomic_call *call, const struct step *next)
{
    const char *name = call->symbol->name;
    const unsigned size = call->symbol->type_size;
    if (UNLIKELY(call->pe < 0 || call->pe >= pes))
        FINDING(&shmem_pe_out_of_range, .call = name, .argument = "pe",
                .value = PHRASE("%d", call->pe), .expected = PHRASE("0 to %d", pes - 1));

    /* Asked about another PE, the library may send for that PE's keys. */
    if (UNLIKELY(!real_shmem_addr_accessible(call->target, my_pe)))
        FINDING(&shmem_not_symmetric, .call = name, .argument = "target",
                .value = call->target ? PHRASE("%p", call->target) : "NULL",
                .expected = "an address in the symmetric heap or the executable's static data");
    else if (UNLIKELY((uintptr_t)call->target & (size - 1)))
        FINDING(&shmem_not_aligned, .call = name, .argument = "target",
                .value = PHRASE("%p", call->target), .expected = PHRASE("a multiple of %u", size));
    return pass_on(call, next);
}

const struct check shmem_check = {
    .api = API_SHMEM,
    .after_start = count_pes,
    .hooks = HOOKS(ON_FAMILY(shmem_atomic, check_target)),
};
