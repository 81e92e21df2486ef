#include "calls/shmem.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/shmem_modules.h"

extern const struct fix shmem_lock_queue;

/* PEs are counted from 1 here, so that a free lock is all zeros. */
struct queue {
    int last; /* in the home PE's copy: the PE that asked most recently */
    int turn; /* in each PE's copy: HELD, plus the PE that waits behind it */
};

enum { HELD = 1 << 30, PAGE = 4096 };

static struct shmem_entries entries;
static int my_pe, pes;

/* Of a symmetric address, only the offset in its page is the same on every PE. */
static int home_of(const struct queue *queue)
{
    return (int)((uintptr_t)queue % PAGE / sizeof *queue) % pes;
}

/* Past the typed function, which has the fault shmem-compare-swap. */
static bool replace_last(struct queue *queue, int from, int to)
{
    uint64_t old = 0;
    entries.compare_swap(*shmem_runtime.default_context, &queue->last, &old, (uint64_t)from,
                         (uint64_t)to, sizeof queue->last, home_of(queue));
    return (int)old == from;
}

/* A fetching add, because that one has arrived when it returns. */
static int add_to_turn(struct queue *queue, int value, int pe)
{
    return real_shmem_int_atomic_fetch_add(&queue->turn, value, pe);
}

static int read_turn(struct queue *queue)
{
    return add_to_turn(queue, 0, my_pe);
}

static void acquire(struct queue *queue)
{
    if (read_turn(queue) & HELD)
        return;
    const int ahead = real_shmem_int_atomic_swap(&queue->last, my_pe + 1, home_of(queue));
    if (ahead) {
        add_to_turn(queue, my_pe + 1, ahead - 1);
        real_shmem_int_wait_until(&queue->turn, COMPARE_GE, HELD);
    } else {
        add_to_turn(queue, HELD, my_pe);
    }
}

static bool try_to_acquire(struct queue *queue)
{
    if (read_turn(queue) & HELD || !replace_last(queue, 0, my_pe + 1)) {
        shmem_runtime.progress();
        return false;
    }
    add_to_turn(queue, HELD, my_pe);
    return true;
}

static void release(struct queue *queue)
{
    const int turn = read_turn(queue);
    if (!(turn & HELD))
        return;
    real_shmem_quiet();
    if (turn == HELD && !replace_last(queue, my_pe + 1, 0))
        real_shmem_int_wait_until(&queue->turn, COMPARE_NE, HELD);
    const int behind = real_shmem_int_atomic_swap(&queue->turn, 0, my_pe) - HELD;
    if (behind)
        add_to_turn(queue, HELD, behind - 1);
}

/* While the fix only watches. A job is affected once a lock is taken, or two threads ask at once.
 * The second is told first, since the library's test may then never return. */
static int test_and_warn(const struct shmem_lock_call *call)
{
    static atomic_int asking;
    if (asking++ > 0)
        fix_engage(&shmem_lock_queue);
    const int is_taken = real_shmem_test_lock(call->lock);
    asking--;
    if (is_taken)
        fix_engage(&shmem_lock_queue);
    return is_taken;
}

/* `pes` stays 0 while the fix only watches. */
static int set_lock(struct shmem_lock_call *call, const struct step *next)
{
    if (pes) {
        fix_engage(&shmem_lock_queue);
        acquire((struct queue *)call->lock);
        return 0;
    }
    /* The library too begins with a test. */
    return test_and_warn(call) ? pass_on(call, next) : 0;
}

static int test_lock(struct shmem_lock_call *call, const struct step *next)
{
    (void)next;
    return pes ? !try_to_acquire((struct queue *)call->lock) : test_and_warn(call);
}

static int clear_lock(struct shmem_lock_call *call, const struct step *next)
{
    if (!pes)
        return pass_on(call, next);
    release((struct queue *)call->lock);
    return 0;
}

static int warn(struct shmem_lock_call *call, const struct step *next)
{
    fix_tell_refusal(&shmem_lock_queue);
    return pass_on(call, next);
}

static const char *take_over(void)
{
    const int *recursive = library_variable(library_of(API_SHMEM), "oshmem_shmem_lock_recursive");
    if (recursive && *recursive)
        return "oshmem_lock_recursive is set, and only the library's own lock is recursive";
    shmem_modules_interpose(&(struct shmem_entries){0}, &entries);
    my_pe = real_shmem_my_pe();
    pes = real_shmem_n_pes();
    return NULL;
}

const struct fix shmem_lock_queue = {
    .id = "shmem-lock-queue",
    .summary = "An OpenSHMEM lock hangs when several PEs want it",
    .cause = "Open MPI's ticket lock has races: it is never released, or two PEs hold it. The "
             "lock that replaced it in 4.1.7 and 5.0.1 still hangs when threads use different "
             "locks.",
    .repair = "The lock is replaced by a queue lock (Mellor-Crummey and Scott) in the same word. "
              "PEs get it in the order in which they asked, and threads may use different locks "
              "at once.",
    .limits = "Fortran's calls keep the library's lock, so do not use one lock from both C and "
              "Fortran. A job that sets oshmem_lock_recursive keeps the library's lock too, and is "
              "warned.",
    .calls = "shmem_set_lock shmem_test_lock shmem_clear_lock",
    .upstream = "https://github.com/open-mpi/ompi/commit/64da233022",
    .harm = HARM_HANG,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .prepare = shmem_modules_find,
    .after_start = take_over,
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(shmem_set_lock, set_lock), ON(shmem_test_lock, test_lock),
                   ON(shmem_clear_lock, clear_lock)),
    .warning_hooks = HOOKS(ON(shmem_set_lock, warn), ON(shmem_test_lock, warn)),
};
