#include "checks/hangs/watcher.h"

#include "shim/libraries/library.h"
#include "shim/settings/settings.h"
#include "shim/support/log.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <utlist.h>

atomic_bool watcher_expects_threads;

/* Time is counted in ticks of the watcher, so that a suspended job does not look like a hung one.
 */
static struct thread {
    struct watched watched;
    struct watched **own; /* the thread's pointer to this */
    struct thread *prev, *next;
    uint64_t seen_steps;
    int64_t ticks_stalled; /* without progress */
    int64_t ticks_in_call, ticks_outside;
    bool is_told, is_due; /* a polling thread that is due tells of itself */
    struct hang hang;
} * threads;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_running;
static pthread_key_t thread_end;

static int64_t tick_milliseconds(void)
{
    const int64_t tenth = settings()->hang_after / 10;
    return tenth > 1000 ? 1000 : tenth > 0 ? tenth : 1;
}

/* What is logged once the lock is released. */
struct news {
    enum { NOTHING, BEGUN, OVER } kind;
    int64_t milliseconds;
    struct hang hang;
};

static void begin_hang(struct thread *thread, bool is_polling, struct news *news)
{
    static long long hangs;
    struct hang *const hang = &thread->hang;
    hang->waiting = thread->watched.waiting;
    hang->serial = ++hangs;
    hang->is_polling = is_polling;
    hang->has_other_threads = watcher_expects_threads;
    script_line_read(hang->waiting.script, &hang->script);
    thread->is_told = true;
    *news = (struct news){BEGUN, 0, *hang};
}

static void end_hang(struct thread *thread, struct news *news)
{
    if (thread->is_told)
        *news = (struct news){OVER, thread->ticks_stalled * tick_milliseconds(), thread->hang};
    thread->is_told = thread->is_due = false;
    thread->ticks_stalled = thread->ticks_in_call = thread->ticks_outside = 0;
    thread->watched.needs_attention = false;
}

static void tell(const struct news *news)
{
    if (news->kind == BEGUN)
        hang_tell(&news->hang);
    else if (news->kind == OVER)
        hang_tell_end(&news->hang, news->milliseconds);
}

/* A thread gets the flag needs_attention at least a tick before its call is read. It then cannot
 * leave the call while we hold the lock, though its own path has no memory barrier. */
static void look_at(struct thread *thread, struct news *news)
{
    const int64_t limit = (settings()->hang_after - 1) / tick_milliseconds() + 1;
    const uint64_t steps = thread->watched.steps;
    const bool has_moved = steps != thread->seen_steps, is_in_call = steps % 2;
    const bool has_progressed = steps / PROGRESS != thread->seen_steps / PROGRESS;
    thread->seen_steps = steps;
    thread->ticks_in_call = is_in_call && !has_moved ? thread->ticks_in_call + 1 : 0;
    thread->ticks_outside = is_in_call || has_moved ? 0 : thread->ticks_outside + 1;

    const bool is_idle = thread->ticks_outside > (thread->ticks_stalled ? limit / 2 : 0);
    if (has_progressed || is_idle) {
        end_hang(thread, news);
        return;
    }
    thread->ticks_stalled++;
    if (!thread->is_told && thread->ticks_in_call >= limit && thread->watched.needs_attention)
        begin_hang(thread, false, news);
    thread->is_due = thread->ticks_stalled >= limit;
    if (thread->is_due || thread->ticks_in_call)
        thread->watched.needs_attention = true;
}

/* Returns whether to go on. Telling takes the loader's lock, so ours is released for it. */
static bool look_at_all(void)
{
    static struct news news;
    bool is_needed = false;
    for (int index = 0;; index++) {
        pthread_mutex_lock(&lock);
        struct thread *thread = threads;
        for (int i = 0; thread && i < index; i++)
            thread = thread->next;
        news.kind = NOTHING;
        if (thread) {
            look_at(thread, &news);
            is_needed |= thread->seen_steps % 2 || library_state(API_MPI) != LIBRARY_LOADED;
        } else {
            is_running = is_needed;
        }
        pthread_mutex_unlock(&lock);
        if (!thread)
            return is_needed;
        tell(&news);
    }
}

static void *watch(void *nothing)
{
    const struct timespec tick = {tick_milliseconds() / 1000, tick_milliseconds() % 1000 * 1000000};
    pthread_setname_np(pthread_self(), "mpimend");
    do
        nanosleep(&tick, NULL);
    while (look_at_all());
    return nothing;
}

void watcher_start(void)
{
    pthread_mutex_lock(&lock);
    const bool was_running = is_running;
    is_running = true;
    pthread_mutex_unlock(&lock);
    if (was_running)
        return;

    /* The program's signals must go to its own threads. */
    const int host_errno = errno;
    sigset_t all, before;
    pthread_t watcher;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&watcher, NULL, watch, NULL);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (error)
        log_warning("MPIMEND_HANG_AFTER has no effect, as no thread can be started: %s",
                    strerror(error));
    else
        pthread_detach(watcher);
    errno = host_errno;
}

void watcher_report(struct watched *watched, bool has_progressed)
{
    const int host_errno = errno;
    struct thread *const thread = (struct thread *)watched;
    struct news news;
    news.kind = NOTHING;
    pthread_mutex_lock(&lock);
    if (has_progressed)
        end_hang(thread, &news);
    else if (thread->is_due && !thread->is_told)
        begin_hang(thread, true, &news);
    pthread_mutex_unlock(&lock);
    tell(&news);
    errno = host_errno;
}

static void dismiss(void *state)
{
    struct thread *const thread = state;
    *thread->own = NULL;
    watcher_report(&thread->watched, true);
    pthread_mutex_lock(&lock);
    DL_DELETE(threads, thread);
    pthread_mutex_unlock(&lock);
    free(thread);
}

/* The child has neither the watcher nor the other threads, one of which may have held the lock. */
static void after_fork(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (struct thread *thread = threads; thread; thread = thread->next)
        thread->is_told = false;
}

static void prepare(void)
{
    pthread_key_create(&thread_end, dismiss);
    pthread_atfork(NULL, NULL, after_fork);
}

struct watched *watcher_admit(struct watched **own)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const int host_errno = errno;
    pthread_once(&once, prepare);
    struct thread *const thread = calloc(1, sizeof *thread);
    if (thread) {
        thread->own = own;
        thread->hang.thread = (pid_t)syscall(SYS_gettid);
        *own = &thread->watched;
        pthread_setspecific(thread_end, thread);
        pthread_mutex_lock(&lock);
        DL_APPEND(threads, thread);
        pthread_mutex_unlock(&lock);
        watcher_start();
    }
    errno = host_errno;
    return *own;
}
