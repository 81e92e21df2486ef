/* One more large block makes malloc shrink and regrow its heap in every call, at a page fault for
 * each page. So the last such block is kept for the next call, if it is no burden. */
#include "shim/support/scratch.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SMALLEST_KEPT = 16 << 10, LARGEST_KEPT = 5 << 20 };

static _Atomic(void *) kept;

void *scratch_take(size_t size)
{
    const int host_errno = errno;
    void *bytes = size >= SMALLEST_KEPT ? atomic_exchange(&kept, NULL) : NULL;
    if (!bytes || malloc_usable_size(bytes) < size) {
        free(bytes);
        bytes = malloc(size ? size : 1);
    }
    errno = host_errno;
    return bytes;
}

void scratch_give_back(void *bytes)
{
    const int host_errno = errno;
    const size_t size = malloc_usable_size(bytes);
    free(size >= SMALLEST_KEPT && size <= LARGEST_KEPT ? atomic_exchange(&kept, bytes) : bytes);
    errno = host_errno;
}
