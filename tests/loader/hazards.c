/* hazards NAME: one of the ways in which a program may come to us at an awkward moment. */
#include "in_place.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4 };

static _Atomic int wrong;
static pthread_barrier_t gate;
static MPI_Comm other;

static void *race(void *comm)
{
    pthread_barrier_wait(&gate);
    wrong += reduce_to_last(*(MPI_Comm *)comm);
    MPI_Barrier(*(MPI_Comm *)comm);
    return NULL;
}

static void threads(void)
{
    pthread_t thread[THREADS];
    MPI_Comm comm[THREADS];
    pthread_barrier_init(&gate, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comm[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&thread[i], NULL, race, &comm[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(thread[i], NULL);
}

static void forks(void)
{
    int status;
    wrong += reduce_to_last(MPI_COMM_WORLD);
    const pid_t child = fork();
    if (child == 0)
        exit(5);
    waitpid(child, &status, 0);
    wrong += !WIFEXITED(status) || WEXITSTATUS(status) != 5;
    wrong += reduce_to_last(MPI_COMM_WORLD);
}

static void on_error(MPI_Comm *comm, int *error, ...)
{
    (void)comm, (void)error;
    wrong += reduce_to_last(other);
}

static void add_by_mpi(void *in, void *inout, int *count, MPI_Datatype *type)
{
    MPI_Reduce_local(in, inout, *count, *type, MPI_SUM);
}

static int on_delete(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    wrong += reduce_to_last(other);
    return MPI_SUCCESS;
}

/* Three mended calls: from an error handler, with an operation that calls MPI, and from within
 * MPI_Finalize. */
static void callbacks(void)
{
    int rank, key, values[ELEMENTS];
    MPI_Errhandler handler;
    MPI_Op op;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    for (int i = 0; i < ELEMENTS; i++)
        values[i] = rank + 1;
    MPI_Reduce(values, &key, 1, MPI_INT, MPI_SUM, 99, MPI_COMM_WORLD);

    MPI_Op_create(add_by_mpi, 1, &op);
    MPI_Reduce(rank ? MPI_IN_PLACE : values, rank ? values : NULL, ELEMENTS, MPI_INT, op, 1, other);
    wrong += rank == 1 && values[ELEMENTS - 1] != 3;

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static long resident_pages(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : "0";
    fclose(file);
    return strtol(second, NULL, 10);
}

/* Ten million watched calls, and among them ten thousand that are mended. */
static void many_calls(void)
{
    long before = 0;
    int one = 1, sum;
    for (int round = 0; round < 11000; round++) {
        if (round == 1000)
            before = resident_pages();
        for (int i = 0; i < 1000; i++)
            MPI_Reduce(&one, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_SELF);
        wrong += reduce_to_last(MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (resident_pages() - before > 64)
        wrong = printf("grew by %ld pages\n", resident_pages() - before);
}

static void reduce_out_of_time(void)
{
    int value = 0;
    MPI_Reduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, 1, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } hazards[] = {
        {"threads", threads}, {"fork", forks}, {"callbacks", callbacks}, {"many", many_calls}};
    const char *name = argv[argc - 1];
    int provided;
    if (strcmp(name, "early") == 0)
        reduce_out_of_time();
    MPI_Init_thread(NULL, NULL, strcmp(name, "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                    &provided);
    for (size_t i = 0; i < sizeof hazards / sizeof *hazards; i++)
        if (strcmp(name, hazards[i].name) == 0)
            hazards[i].run();
    MPI_Finalize();
    if (strcmp(name, "late") == 0)
        reduce_out_of_time();
    return verdict(wrong);
}
