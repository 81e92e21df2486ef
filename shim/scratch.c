#include "shim/scratch.h"

#include <errno.h>
#include <stdlib.h>

bool scratch_take(struct scratch *scratch, size_t size)
{
    const int host_errno = errno;
    void *bytes = NULL;
    const bool taken = posix_memalign(&bytes, 64, size ? size : 1) == 0;
    *scratch = (struct scratch){bytes, size};
    errno = host_errno;
    return taken;
}

void scratch_give_back(struct scratch *scratch)
{
    free(scratch->bytes);
}
