#include "calls/uct.h"
#include "shim/catalogue/fix.h"

#include <stdatomic.h>

extern const struct fix ucx_fetch_bitwise;

static bool is_bitwise(uct_operation operation)
{
    return operation == UCT_OPERATION_AND || operation == UCT_OPERATION_OR ||
           operation == UCT_OPERATION_XOR;
}

#define FETCH_BITWISE(operation, word, value)                          \
    ((operation) == UCT_OPERATION_AND  ? atomic_fetch_and(word, value) \
     : (operation) == UCT_OPERATION_OR ? atomic_fetch_or(word, value)  \
                                       : atomic_fetch_xor(word, value))

/* A key of these transports is the distance from the peer's address to our mapping of it. */
static uct_status fetch32(struct uct_endpoint *endpoint, uct_operation operation, uint32_t value,
                          uint32_t *old, uint64_t address, uintptr_t key,
                          struct uct_completion *completion)
{
    if (!is_bitwise(operation) || !fix_engage(&ucx_fetch_bitwise))
        return real_uct_sm_ep_atomic32_fetch(endpoint, operation, value, old, address, key,
                                             completion);
    *old = FETCH_BITWISE(operation, (_Atomic(uint32_t) *)(address + key), value);
    return UCT_STATUS_OK;
}

static uct_status fetch64(struct uct_endpoint *endpoint, uct_operation operation, uint64_t value,
                          uint64_t *old, uint64_t address, uintptr_t key,
                          struct uct_completion *completion)
{
    if (!is_bitwise(operation) || !fix_engage(&ucx_fetch_bitwise))
        return real_uct_sm_ep_atomic64_fetch(endpoint, operation, value, old, address, key,
                                             completion);
    *old = FETCH_BITWISE(operation, (_Atomic(uint64_t) *)(address + key), value);
    return UCT_STATUS_OK;
}

/* Try each operation on words of our own. */
static bool combines_wrongly(const struct library *library)
{
    (void)library;
    if (!uct_has(uct_sm_ep_atomic32_fetch) || !uct_has(uct_sm_ep_atomic64_fetch))
        return false;

    /* A build with statistics looks in the endpoint for its counters, and skips null ones. */
    uintptr_t blank[32] = {0};
    struct uct_endpoint *endpoint = (struct uct_endpoint *)blank;
    enum { WORD = 0xc, OPERAND = 0xa };
    static const uint32_t right[] = {[UCT_OPERATION_AND] = WORD & OPERAND,
                                     [UCT_OPERATION_OR] = WORD | OPERAND,
                                     [UCT_OPERATION_XOR] = WORD ^ OPERAND};
    for (uct_operation tried = UCT_OPERATION_AND; tried <= UCT_OPERATION_XOR; tried++) {
        uint32_t word32 = WORD, old32 = 0;
        uint64_t word64 = WORD, old64 = 0;
        real_uct_sm_ep_atomic32_fetch(endpoint, tried, OPERAND, &old32, (uintptr_t)&word32, 0,
                                      NULL);
        real_uct_sm_ep_atomic64_fetch(endpoint, tried, OPERAND, &old64, (uintptr_t)&word64, 0,
                                      NULL);
        if (old32 != WORD || old64 != WORD || word32 != right[tried] || word64 != right[tried])
            return true;
    }
    return false;
}

const struct fix ucx_fetch_bitwise = {
    .id = "ucx-fetch-bitwise",
    .summary = "Fetching and, or and xor atomics leave a wrong value in shared memory",
    .cause = "In Debian 12's build of libuct, the machine code of these operations ignores the "
             "operand. The source is right, and so are other builds of it.",
    .repair = "The library's functions are tested on a private word. If they fail, the "
              "processor's own atomic instructions are used instead. This covers OpenSHMEM, MPI "
              "and programs that call UCX.",
    .calls = "shmem_atomic_fetch_and shmem_atomic_fetch_or shmem_atomic_fetch_xor "
             "ucp_atomic_op_nbx ucp_atomic_fetch_nb",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({.library = LIBRARY_UCT}),
    .probe = combines_wrongly,
    .needs = NEEDS(NEED_INNER_CALL("uct_sm_ep_atomic32_fetch"),
                   NEED_INNER_CALL("uct_sm_ep_atomic64_fetch")),
    .hooks = HOOKS(INSTEAD_OF(uct_sm_ep_atomic32_fetch, fetch32),
                   INSTEAD_OF(uct_sm_ep_atomic64_fetch, fetch64)),
};
