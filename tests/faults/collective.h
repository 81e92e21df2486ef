/* For the reproducers of collectives: a call in each of its forms. */
#pragma once

#include "expect.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/time.h>

#if MPI_VERSION >= 4 || (defined OPEN_MPI && OMPI_MAJOR_VERSION >= 5)
#define INIT_OF(name) MPI_##name##_init
#elif defined OPEN_MPI && OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#ifdef OMPI_HAVE_MPI_EXT_PCOLLREQ
#define INIT_OF(name) MPIX_##name##_init
#endif
#endif

enum form { BLOCKING, NONBLOCKING, PERSISTENT };
static const char *const form_names[] = {"blocking", "non-blocking", "persistent"};

#ifdef INIT_OF
enum { FORMS = 3 };
#define MAKE(name, request, ...) INIT_OF(name)(__VA_ARGS__, MPI_INFO_NULL, request)
#define START_NEW(name, request, ...) (MAKE(name, request, __VA_ARGS__), MPI_Start(request))
#else
enum { FORMS = 2 };
#define START_NEW(name, request, ...) abort()
#endif

/* IN_FORM(form, Bcast, Ibcast, buffer, ...) runs the collective to its end. */
#define IN_FORM(form, name, nonblocking_name, ...)         \
    do {                                                   \
        MPI_Request started = MPI_REQUEST_NULL;            \
        if ((form) == BLOCKING)                            \
            MPI_##name(__VA_ARGS__);                       \
        else if ((form) == NONBLOCKING)                    \
            MPI_##nonblocking_name(__VA_ARGS__, &started); \
        else                                               \
            START_NEW(name, &started, __VA_ARGS__);        \
        finish_request(&started);                          \
    } while (0)

static inline void finish_request(MPI_Request *request)
{
    MPI_Wait(request, MPI_STATUS_IGNORE);
    if (*request != MPI_REQUEST_NULL)
        MPI_Request_free(request);
}

static int world_rank, world_size;

static inline void begin(int *argc, char ***argv)
{
    world_rank = start(argc, argv);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
}

__attribute__((format(printf, 3, 4))) static inline void compare(long long got, long long wanted,
                                                                 const char *what, ...)
{
    if (got == wanted)
        return;
    char text[200];
    const int used = snprintf(text, sizeof text, "rank %d, ", world_rank);
    va_list arguments;
    va_start(arguments, what);
    vsnprintf(text + used, sizeof text - used, what, arguments);
    va_end(arguments);
    expect(text, got, wanted);
}

/* End a rank that spins for long before the next call to this. It counts the rank's own processor
 * time, which a busy machine hardly adds to. Where the hang is expected, SPIN_SECONDS shortens it.
 */
static inline void watch_for_hang(void)
{
    const char *const given = getenv("SPIN_SECONDS");
    const long seconds = given ? strtol(given, NULL, 10) : 4;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static inline void print_error(MPI_Comm *comm, int *error, ...)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    (void)comm;
    MPI_Error_string(*error, text, &length);
    printf("FAIL rank %d: %s\n", world_rank, text);
    fflush(stdout);
    _Exit(1);
}

/* Open MPI's own message is sometimes lost on its way through the launcher. */
static inline void print_errors(void)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(print_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
}

/* The even ranks facing the odd ones. */
static inline MPI_Comm even_and_odd(void)
{
    MPI_Comm side, inter;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, world_rank, &side);
    MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, 1 - world_rank % 2, 0, &inter);
    MPI_Comm_free(&side);
    return inter;
}
