#include "deep/support/guard.h"

#include "deep/support/case.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static double least_seconds;
static int patience, extra_milliseconds;
static unsigned renewals;

double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double allowed_seconds(void)
{
    return patience *
           (least_seconds + __atomic_load_n(&extra_milliseconds, __ATOMIC_SEQ_CST) / 1e3);
}

/* A rank that waits spins. So its own processor time tells a hang from a busy machine, which the
 * clock on the wall cannot. That clock is only for the hang in which every rank sleeps. */
static void *watch(void *unused)
{
    enum { TICK_MICROSECONDS = 25000, WALL_FACTOR = 50 };
    unsigned seen = 0;
    double processor = processor_seconds(), wall = 0, allowed;
    do {
        usleep(TICK_MICROSECONDS);
        wall += TICK_MICROSECONDS / 1e6;
        allowed = allowed_seconds();
        const unsigned now = __atomic_load_n(&renewals, __ATOMIC_SEQ_CST);
        if (now != seen) {
            seen = now;
            processor = processor_seconds();
            wall = 0;
        }
    } while (processor_seconds() - processor < allowed && wall < WALL_FACTOR * allowed);
    journal_give_up(ENTRY_HANG, "it does not finish");
    return unused;
}

void guard_renew(void)
{
    __atomic_add_fetch(&renewals, 1, __ATOMIC_SEQ_CST);
}

void guard_allow(double seconds)
{
    guard_renew();
    __atomic_add_fetch(&extra_milliseconds, (int)(seconds * 1e3), __ATOMIC_SEQ_CST);
}

void guard_reset(void)
{
    guard_renew();
    __atomic_store_n(&extra_milliseconds, 0, __ATOMIC_SEQ_CST);
}

static void on_signal(int number)
{
    journal_give_up(ENTRY_CRASH, number == SIGABRT  ? "it aborts"
                                 : number == SIGFPE ? "it divides by zero"
                                                    : "it touches memory that it does not have");
}

/* On a stack of their own, since a library that recurses without end has used up the other. */
static void catch_signals(void)
{
    static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
    static char stack[1 << 16];
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (int i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, NULL);
}

_Noreturn static void on_error(int code)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, text, &length);
    journal_give_up(ENTRY_ERROR, text);
}

static void on_comm_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    on_error(*code);
}

static void on_file_error(MPI_File *file, int *code, ...)
{
    (void)file;
    on_error(*code);
}

static void on_window_error(MPI_Win *window, int *code, ...)
{
    (void)window;
    on_error(*code);
}

void guard_window(MPI_Win window)
{
    MPI_Errhandler handler;
    MPI_Win_create_errhandler(on_window_error, &handler);
    MPI_Win_set_errhandler(window, handler);
    MPI_Errhandler_free(&handler);
}

/* MPICH 4.0 miscounts the references to a handler that files inherit from MPI_FILE_NULL. */
void guard_file(int result_of_open, MPI_File file)
{
    if (result_of_open != MPI_SUCCESS)
        on_error(result_of_open);
    MPI_Errhandler handler;
    MPI_File_create_errhandler(on_file_error, &handler);
    MPI_File_set_errhandler(file, handler);
    MPI_Errhandler_free(&handler);
}

static void catch_errors(void)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_comm_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
}

void guard_start(int factor, double round_trip)
{
    catch_signals();
    catch_errors();

    /* Where ranks share cores and never yield, each message costs a time slice. */
    least_seconds = 0.1 + 200 * round_trip;
    patience = factor;
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch, NULL) != 0)
        journal_give_up(ENTRY_LACKS, "a thread");
    pthread_detach(watcher);
}
