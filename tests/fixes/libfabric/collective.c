/* collective [algebra]: four processes on loopback join over a set that started empty, and run a
 * barrier, an allreduce and an allgather, whose result shows the order of the ranks. With
 * "algebra", the set also goes through intersect, diff and remove. */
#include "../../faults/libfabric/av_fixture.h"

#include <pthread.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_endpoint.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESSES = 4, BYSTANDERS = 3, ROOM = PROCESSES + BYSTANDERS };

static const fi_addr_t order[PROCESSES] = {2, 0, 3, 1};

static struct shared {
    pthread_barrier_t named;
    struct sockaddr_in names[PROCESSES];
    atomic_int finished;
} * shared;

static struct fixture fixture;
static struct fid_ep *endpoint;
static struct fid_cq *completions;
static struct fid_eq *events;

static void open_endpoint(size_t self)
{
    struct fi_cq_attr cq_attr = {.format = FI_CQ_FORMAT_CONTEXT};
    struct fi_eq_attr eq_attr = {0};
    fixture = open_av(FI_AV_TABLE, ROOM);
    MUST(fi_cq_open(fixture.domain, &cq_attr, &completions, NULL));
    MUST(fi_eq_open(fixture.fabric, &eq_attr, &events, NULL));
    MUST(fi_endpoint(fixture.domain, fixture.info, &endpoint, NULL));
    MUST(fi_ep_bind(endpoint, &fixture.av->fid, 0));
    MUST(fi_ep_bind(endpoint, &events->fid, 0));
    MUST(fi_ep_bind(endpoint, &completions->fid, FI_TRANSMIT | FI_RECV));
    MUST(fi_enable(endpoint));

    size_t size = sizeof shared->names[self];
    MUST(fi_getname(&endpoint->fid, &shared->names[self], &size));
    pthread_barrier_wait(&shared->named);
    fi_addr_t addrs[PROCESSES];
    MUST(fi_av_insert(fixture.av, shared->names, PROCESSES, addrs, 0, NULL));
}

/* Drives the endpoint, and gives the context of a completed call or NULL. */
static const struct fi_context *progress(void)
{
    struct fi_cq_entry entry;
    const ssize_t found = fi_cq_read(completions, &entry, 1);
    if (found == -FI_EAGAIN) {
        usleep(200);
        return NULL;
    }
    MUST(found);
    return entry.op_context;
}

static void complete(ssize_t started, const struct fi_context *context)
{
    MUST(started);
    while (progress() != context)
        ;
}

static struct fid_av_set *set_of(const fi_addr_t *members, size_t count)
{
    struct fid_av_set *set;
    struct fi_av_set_attr attr = {
        .count = ROOM, .start_addr = FI_ADDR_NOTAVAIL, .end_addr = FI_ADDR_NOTAVAIL};
    MUST(fi_av_set(fixture.av, &attr, &set, NULL));
    for (size_t i = 0; i < count; i++)
        MUST(fi_av_set_insert(set, members[i]));
    return set;
}

/* Each of the three calls takes out one bystander, which leaves `order`. */
static struct fid_av_set *set_by_algebra(void)
{
    struct fid_av_set *set = set_of((const fi_addr_t[]){4, 2, 5, 0, 6, 3, 1}, ROOM);
    MUST(fi_av_set_intersect(set, set_of((const fi_addr_t[]){0, 1, 2, 3, 4, 5}, ROOM - 1)));
    MUST(fi_av_set_diff(set, set_of((const fi_addr_t[]){5}, 1)));
    MUST(fi_av_set_remove(set, 4));
    return set;
}

static fi_addr_t join(struct fid_av_set *set)
{
    static struct fi_context context;
    struct fid_mc *group;
    struct fi_eq_entry entry;
    fi_addr_t members;
    uint32_t event;
    MUST(fi_av_set_addr(set, &members));
    MUST(fi_join_collective(endpoint, members, set, 0, &group, &context));
    ssize_t found;
    while ((found = fi_eq_read(events, &event, &entry, sizeof entry, 0)) == -FI_EAGAIN)
        progress();
    MUST(found);
    MUST(event == FI_JOIN_COMPLETE ? 0 : -FI_EOTHER);
    return fi_mc_addr(group);
}

static bool take_part(size_t self, bool algebra)
{
    open_endpoint(self);
    const fi_addr_t group = join(algebra ? set_by_algebra() : set_of(order, PROCESSES));

    struct fi_context context;
    const uint64_t own = self, term = 1u << (4 * self);
    uint64_t sum = 0, gathered[PROCESSES] = {0};
    complete(fi_barrier(endpoint, group, &context), &context);
    complete(
        fi_allreduce(endpoint, &term, 1, NULL, &sum, NULL, group, FI_UINT64, FI_SUM, 0, &context),
        &context);
    complete(fi_allgather(endpoint, &own, 1, NULL, gathered, NULL, group, FI_UINT64, 0, &context),
             &context);

    /* Our last message may still need us. */
    for (shared->finished++; shared->finished < PROCESSES;)
        progress();
    return sum == 0x1111 && memcmp(gathered, order, sizeof order) == 0;
}

int main(int argc, char **argv)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    MUST(shared == MAP_FAILED ? -FI_ENOMEM : 0);
    pthread_barrierattr_t attr;
    pthread_barrierattr_init(&attr);
    pthread_barrierattr_setpshared(&attr, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&shared->named, &attr, PROCESSES);

    for (size_t self = 0; self < PROCESSES; self++) {
        const pid_t child = fork();
        MUST(child);
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            _exit(take_part(self, argc > 1 && strcmp(argv[1], "algebra") == 0) ? 0 : 1);
        }
    }
    for (int status; wait(&status) > 0;) {
        if (status != 0) {
            printf("FAIL a process ended with wait status %#x\n", (unsigned)status);
            return 1;
        }
    }
    puts("PASS");
    return 0;
}
