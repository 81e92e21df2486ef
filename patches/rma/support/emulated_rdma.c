#include "patches/rma/support/emulated_rdma.h"

#include "calls/mpi.h"
#include "shim/libraries/abi/open_mpi_bml.h"
#include "shim/libraries/abi/open_mpi_parameter.h"

#include <pthread.h>
#include <stdlib.h>

/* Above that of osc/pt2pt, and below that of osc/sm. */
enum { LOW_PRIORITY = 11 };

/* pml/ob1 leaves alone an RDMA transport whose peer is not that of a transport for messages. So our
 * copy of vader has this bit set in its peers. */
enum { OURS = 1 };

static struct btl_transport *vader;
static btl_access *put, *get;
static union {
    struct btl_transport transport;
    char room[1024];
} copy;

#define FORWARD(name, function)                                                                   \
    static int name(void *transport, uintptr_t peer, uintptr_t a, uintptr_t b, uintptr_t c,       \
                    uintptr_t d, uintptr_t e, uintptr_t f, uintptr_t g, uintptr_t h, uintptr_t i, \
                    uintptr_t j, uintptr_t k)                                                     \
    {                                                                                             \
        (void)transport;                                                                          \
        return (function)(vader, peer & ~(uintptr_t)OURS, a, b, c, d, e, f, g, h, i, j, k);       \
    }

FORWARD(forward_put, put)
FORWARD(forward_get, get)
FORWARD(forward_atomic, vader->entries[BTL_ATOMIC])
FORWARD(forward_fetch, vader->entries[BTL_FETCH])
FORWARD(forward_swap, vader->entries[BTL_SWAP])

static int remove_nothing(void)
{
    return 0;
}

static void make_copy(size_t size)
{
    memcpy(&copy, vader, size);
    copy.transport.flags |= BTL_FLAGS_RDMA;
    copy.transport.remove_processes = remove_nothing;
    copy.transport.entries[BTL_PUT] = forward_put;
    copy.transport.entries[BTL_GET] = forward_get;
    copy.transport.entries[BTL_ATOMIC] = forward_atomic;
    copy.transport.entries[BTL_FETCH] = forward_fetch;
    copy.transport.entries[BTL_SWAP] = forward_swap;
}

/* Other threads read the list meanwhile, so its count changes last. */
static void offer_for(const struct open_mpi_process *process)
{
    struct bml_endpoint *const endpoint = process->endpoint;
    if (!endpoint || endpoint->process != process || endpoint->eager.count == 0 ||
        endpoint->eager.items[0].transport != vader || endpoint->rdma.count > 0 ||
        endpoint->rdma.room == 0)
        return;
    endpoint->rdma.items[0] = (struct bml_way){.flags = copy.transport.flags,
                                               .transport = &copy.transport,
                                               .peer = endpoint->eager.items[0].peer | OURS};
    __atomic_store_n(&endpoint->rdma.count, 1, __ATOMIC_RELEASE);
}

const char *emulated_rdma_offer(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct btl_transport *const found =
        (struct btl_transport *)library_component_symbol("mca_btl_vader");
    btl_access *const found_put =
        (btl_access *)library_component_symbol("mca_btl_vader_put_sc_emu");
    btl_access *const found_get =
        (btl_access *)library_component_symbol("mca_btl_vader_get_sc_emu");
    int *const priority = (int *)open_mpi_parameter("osc_rdma_priority");
    if (!found || !found_put || !found_get || !priority)
        return "the job lacks btl/vader or osc/rdma";
    const size_t size = variable_size(found);
    if (size > sizeof copy || size < sizeof *found ||
        open_mpi_parameter("btl_vader_flags") != &found->flags ||
        (uintptr_t)found->entries[BTL_FETCH] != library_component_symbol("mca_btl_vader_emu_afop"))
        return "btl/vader has a layout that mpimend does not know";
    size_t count;
    struct open_mpi_process **const processes = mpi_ompi_proc_get_allocated(&count);
    if (!processes)
        return "there is no memory";

    pthread_mutex_lock(&lock);
    if (!vader) {
        vader = found;
        put = found_put;
        get = found_get;
        make_copy(size);
    }
    if (*priority > LOW_PRIORITY)
        *priority = LOW_PRIORITY;
    for (size_t i = 0; i < count; i++)
        offer_for(processes[i]);
    pthread_mutex_unlock(&lock);
    free(processes);
    return NULL;
}
