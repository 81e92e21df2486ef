/* waits CASE: calls that take long, or never return. */
#define _GNU_SOURCE
#include "../lib/hung_job.h"

#include <dirent.h>
#include <mpi.h>
#include <setjmp.h>
#include <signal.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, data[4];

/* Ranks 0 and 1 wait for each other, on a communicator that numbers them the other way round. */
static void deadlock(void)
{
    MPI_Comm pair;
    MPI_Comm_split(WORLD, rank < 2, -rank, &pair);
    if (rank < 2)
        MPI_Recv(data, 1, MPI_INT, rank, 5, pair, IGNORE);         /* deadlock */
    MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, WORLD); /* the others */
}

/* Rank 1 has done its part of the reduction, so this is no cycle. */
static void slow_rank(void)
{
    if (rank == 2)
        await_hangs(size - 1);
    MPI_Reduce(data, data + 1, 1, MPI_INT, MPI_SUM, 0, WORLD);
    MPI_Barrier(WORLD);
}

static void requests(void)
{
    MPI_Comm copy;
    MPI_Request pending[4] = {MPI_REQUEST_NULL};
    MPI_Comm_idup(WORLD, &copy, pending);
    MPI_Wait(pending, IGNORE);
    MPI_Isend(data, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &pending[1]);
    MPI_Irecv(data + 1, 1, MPI_INT, 1 - rank, 3, copy, &pending[2]); /* first request */
    MPI_Issend(data, 1, MPI_INT, 1 - rank, 4, WORLD, &pending[3]);
    if (rank == 0)
        MPI_Waitall(4, pending, (MPI_Status[4]){0});
    for (int flag = 0; !flag; usleep(1000))
        MPI_Test(&pending[2], &flag, IGNORE); /* poll */
}

/* One rank in each family of calls. */
static void families(void)
{
    MPI_Win windows[2];
    MPI_File file;
    MPI_Comm comm;
    void *base;
    for (int i = 0; i < 2; i++)
        MPI_Win_allocate(8, 1, MPI_INFO_NULL, WORLD, &base, &windows[i]);
    MPI_File_open(WORLD, "file", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    switch (rank) {
    case 0:
        MPI_Win_fence(0, windows[0]);
        MPI_Win_fence(0, windows[0]);
        break;
    case 1:
        MPI_Win_free(&windows[1]);
        break;
    case 2:
        MPI_File_set_size(file, 8);
        break;
    case 3:
        MPI_Comm_split(WORLD, 0, 0, &comm);
        break;
    case 4:
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
        break;
    default:
        break;
    }
}

static void *receive_tag(void *tag)
{
    int value;
    MPI_Recv(&value, 1, MPI_INT, 0, *(int *)tag, WORLD, IGNORE);
    return NULL;
}

/* Two threads wait while a third keeps making calls. */
static void threads(void)
{
    pthread_t others[2];
    int tags[] = {0, 1};
    for (int i = 0; i < 2; i++)
        pthread_create(&others[i], NULL, receive_tag, &tags[i]);
    for (; standing_hangs() < 2; usleep(1000))
        MPI_Barrier(MPI_COMM_SELF);
    for (int i = 0; i < 2; i++) {
        MPI_Send(data, 1, MPI_INT, 0, i, WORLD);
        pthread_join(others[i], NULL);
    }
}

static jmp_buf way_out;

static void jump_out(MPI_Comm *comm, int *code, ...)
{
    (void)comm, (void)code;
    longjmp(way_out, 1);
}

/* Pauses between calls, a poll now and then, and a call that is left by longjmp. */
static void no_wait(void)
{
    MPI_Errhandler handler;
    int flag;
    MPI_Iprobe(0, 0, WORLD, &flag, IGNORE);
    usleep(1500000);
    MPI_Iprobe(0, 0, WORLD, &flag, IGNORE);
    MPI_Comm_create_errhandler(jump_out, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    if (!setjmp(way_out))
        MPI_Send(data, 1, MPI_INT, 99, 0, WORLD);
    MPI_Barrier(WORLD);
    usleep(1500000);
}

static int watchers(void)
{
    char path[300], name[32];
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *task; (task = readdir(tasks));) {
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
        FILE *file = fopen(path, "r");
        count += file && fgets(name, sizeof name, file) && strcmp(name, "mpimend\n") == 0;
        if (file)
            fclose(file);
    }
    closedir(tasks);
    return count;
}

/* A signal that every thread of the program blocks must stay pending. */
static void host_state(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR2);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    MPI_Init(NULL, NULL);
    kill(getpid(), SIGUSR2);
    usleep(100000);
    printf("%d watcher, signal %s\n", watchers(),
           sigtimedwait(&signals, NULL, &(struct timespec){0}) == SIGUSR2 ? "kept" : "lost");
    MPI_Finalize();
    while (watchers())
        usleep(10000);
    puts("the watcher has ended");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"deadlock", deadlock}, {"slow-rank", slow_rank}, {"requests", requests},
                 {"families", families}, {"threads", threads},     {"no-wait", no_wait}};
    int level;
    if (strcmp(argv[1], "host-state") == 0)
        return host_state(), 0;
    end_when_logged();
    if (strcmp(argv[1], "absent") == 0)
        pause();
    MPI_Init_thread(&argc, &argv,
                    strcmp(argv[1], "threads") ? MPI_THREAD_FUNNELED : MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    return MPI_Finalize();
}
