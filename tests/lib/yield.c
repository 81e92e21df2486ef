/* A preload for the tests alone. MPICH spins while it waits, so with more ranks than cores each
 * message costs a time slice. This gives the core away whenever its network finds nothing to do. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <stddef.h>
#include <sys/epoll.h>

unsigned ucp_worker_progress(void *worker)
{
    static unsigned (*_Atomic next)(void *);
    if (!next)
        next = dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_worker_progress");
    const unsigned events = next(worker);
    if (!events)
        sched_yield();
    return events;
}

int epoll_wait(int set, struct epoll_event *events, int most, int timeout)
{
    const int ready = epoll_pwait(set, events, most, timeout, NULL);
    if (ready == 0 && timeout == 0)
        sched_yield();
    return ready;
}
