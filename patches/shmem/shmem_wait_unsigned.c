#include "calls/shmem.h"
#include "shim/catalogue/fix.h"

#include <limits.h>
#include <stdatomic.h>

extern const struct fix shmem_wait_unsigned;

static bool is_ordered_and_unsigned(const struct shmem_wait_call *call)
{
    return call->symbol->type_kind == TYPE_UNSIGNED && call->cmp >= COMPARE_GT &&
           call->cmp <= COMPARE_GE;
}

static uint64_t read_word(const struct shmem_wait_call *call)
{
    switch (call->symbol->type_size) {
    case sizeof(uint16_t):
        return atomic_load((volatile _Atomic(uint16_t) *)call->word);
    case sizeof(uint32_t):
        return atomic_load((volatile _Atomic(uint32_t) *)call->word);
    default:
        return atomic_load((volatile _Atomic(uint64_t) *)call->word);
    }
}

static bool holds(const struct shmem_wait_call *call, uint64_t word)
{
    switch (call->cmp) {
    case COMPARE_GT:
        return word > call->value;
    case COMPARE_GE:
        return word >= call->value;
    case COMPARE_LT:
        return word < call->value;
    default:
        return word <= call->value;
    }
}

static int ask_for_change(const struct shmem_wait_call *call, const struct step *next,
                          uint64_t word)
{
    struct shmem_wait_call change = *call;
    change.cmp = COMPARE_NE;
    change.value = word;
    return pass_on(&change, next);
}

/* Other fixes act when the library ends a wait, so it gets a test that is always true. */
static bool end_in_library(const struct shmem_wait_call *call)
{
    return real_shmem_long_test((long *)((uintptr_t)call->word & -sizeof(long)), COMPARE_GE,
                                LONG_MIN);
}

static int wait_until(struct shmem_wait_call *call, const struct step *next)
{
    if (!is_ordered_and_unsigned(call) || !fix_engage(&shmem_wait_unsigned))
        return pass_on(call, next);
    for (uint64_t word = read_word(call); !holds(call, word); word = read_word(call))
        ask_for_change(call, next, word);
    return !end_in_library(call);
}

static int test(struct shmem_wait_call *call, const struct step *next)
{
    if (!is_ordered_and_unsigned(call) || !fix_engage(&shmem_wait_unsigned))
        return pass_on(call, next);
    const uint64_t word = read_word(call);
    return (holds(call, word) ||
            (ask_for_change(call, next, word) && holds(call, read_word(call)))) &&
           end_in_library(call);
}

const struct fix shmem_wait_unsigned = {
    .id = "shmem-wait-unsigned",
    .summary = "shmem_wait_until and shmem_test compare unsigned words as signed ones",
    .cause = "Open MPI gives an unsigned word the type code of a signed one. An ordered "
             "comparison is then wrong if only one side has its top bit set, so a wait ends too "
             "early or never.",
    .repair = "The comparison is made with the word's own type, for all seven unsigned types. The "
              "library still does the waiting.",
    .calls = "shmem_wait_until shmem_test",
    .upstream = "https://github.com/open-mpi/ompi/issues/10920",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 5)}),
    .hooks = HOOKS(ON(shmem_wait_until, wait_until), ON(shmem_test, test)),
};
