/* A fresh large block costs a page fault for each page, several times what the copy into it does.
 * So the last one is kept for the next call, and a thread unmaps it once it lies idle. */
#include "shim/scratch.h"

#include "shim/object.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

/* Above this size, one more block makes malloc shrink and regrow its heap in every call. */
enum { LARGE = 16 * 1024, IDLE_SECONDS = 1 };

struct scratch_block {
    size_t size;
    _Alignas(64) char bytes[];
};

static _Atomic(struct scratch_block *) kept;
static atomic_bool needed, watched;

static void unmap(struct scratch_block *block)
{
    if (block)
        munmap(block, sizeof *block + block->size);
}

static void *unmap_when_idle(void *unused)
{
    do
        nanosleep(&(struct timespec){.tv_sec = IDLE_SECONDS}, NULL);
    while (atomic_exchange(&needed, false));
    watched = false;
    unmap(atomic_exchange(&kept, NULL));
    return unused;
}

/* Before glibc 2.34 these are in libpthread, which we do not link and every MPI does. The thread
 * starts with all signals blocked, so that none of the host's goes to it. */
static bool start_watcher(void)
{
    __typeof__(&pthread_create) create =
        (__typeof__(create))scope_find(scope_global(), "pthread_create", "");
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all, before;
    if (!create || pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    const bool started = create(&thread, &attributes, unmap_when_idle, NULL) == 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static struct scratch_block *take_block(size_t size)
{
    struct scratch_block *block = atomic_exchange(&kept, NULL);
    if (!block || block->size < size) {
        unmap(block);
        if (size > SIZE_MAX - sizeof *block)
            return NULL;
        /* A type with wide gaps touches few of its pages. */
        block = mmap(NULL, sizeof *block + size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (block == MAP_FAILED)
            return NULL;
        block->size = size;
    }
    if (size > block->size / 2) /* smaller calls must not keep a large block alive */
        needed = true;
    return block;
}

bool scratch_take(struct scratch *scratch, size_t size)
{
    const int host_errno = errno;
    scratch->block = size >= LARGE ? take_block(size) : NULL;
    if (scratch->block)
        scratch->bytes = scratch->block->bytes;
    else
        scratch->bytes = size < LARGE ? malloc(size + 1) : NULL;
    errno = host_errno;
    return scratch->bytes != NULL;
}

void scratch_give_back(struct scratch *scratch)
{
    const int host_errno = errno;
    if (!scratch->block) {
        free(scratch->bytes);
    } else {
        unmap(atomic_exchange(&kept, scratch->block));
        if (!watched && !atomic_exchange(&watched, true) && !start_watcher()) {
            watched = false;
            unmap(atomic_exchange(&kept, NULL));
        }
    }
    errno = host_errno;
}
