/* shmem_sync on a library that lacks the name. It has no way to return an error, so unless a fix
 * serves it, the process ends, as it would at the loader's hands. */
#include "calls/shmem.h"
#include "shim/catalogue/dispatch.h"
#include "shim/support/log.h"

#include <stdlib.h>

static void end_the_process(void)
{
    log_fatal("the program calls shmem_sync, and no loaded library has it");
    abort();
}

int shmem_sync_fallback(struct shmem_sync_call *call, const struct step *next)
{
    struct chain chain = chain_to(call->symbol, end_the_process);
    (void)next;
    dispatch_chain(&chain, NULL);
    return pass_on(call, chain.steps);
}
