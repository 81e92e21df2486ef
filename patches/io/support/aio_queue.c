#include "patches/io/support/aio_queue.h"

#include "shim/libraries/library.h"

#include <aio.h>
#include <errno.h>
#include <stdatomic.h>

/* Before glibc 2.34 these are in librt, which ompio has loaded and we do not link. */
static uintptr_t find(_Atomic(uintptr_t) *known, const char *name)
{
    if (!*known)
        *known = library_component_symbol(name);
    return *known;
}

/* glibc serves the calls on one descriptor in order, so we wait for an empty one. */
void aio_queue_drain(int descriptor)
{
    static _Atomic(uintptr_t) known[3];
    const int host_errno = errno;
    __typeof__(&aio_read) const start = (__typeof__(&aio_read))find(&known[0], "aio_read");
    __typeof__(&aio_error) const error = (__typeof__(&aio_error))find(&known[1], "aio_error");
    __typeof__(&aio_suspend) const wait = (__typeof__(&aio_suspend))find(&known[2], "aio_suspend");
    struct aiocb last = {.aio_fildes = descriptor, .aio_sigevent.sigev_notify = SIGEV_NONE};
    if (start && error && wait && start(&last) == 0)
        while (error(&last) == EINPROGRESS)
            wait(&(const struct aiocb *){&last}, 1, NULL);
    errno = host_errno;
}
