/* Misuses for the tests of findings; the argument picks one. The library is real. A comment marks
 * each line that a test looks for. */
#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int rank, data, returned;

/* The library refuses it with an error that is returned. */
#define MISUSE() (returned += MPI_Send(&data, -1, MPI_INT, 0, 0, MPI_COMM_WORLD) != MPI_SUCCESS)
#define TEN(what) (what, what, what, what, what, what, what, what, what, what)

static void repeat(void)
{
    for (int i = 0; i < 100; i++)
        MISUSE(); /* in a loop */
    MISUSE();     /* once */
}

static void *send_from_thread(void *unused)
{
    for (int i = 0; i < 500; i++)
        MPI_Send(&data, -1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    return unused;
}

static void threads(void)
{
    pthread_t all[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&all[i], NULL, send_from_thread, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(all[i], NULL);
}

static void many_sites(void)
{
    TEN(TEN(TEN(MISUSE())));
    TEN(TEN(MISUSE()));
}

static void in_place_everywhere(void)
{
    static double sums[1000];
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Reduce(MPI_IN_PLACE, sums, 1000, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD); /* in place */
}

static void one_rank_errs(void)
{
    if (rank == 1)
        MISUSE();
    MPI_Barrier(MPI_COMM_WORLD);
}

/* The launcher's proxy is held up, so that it finds the finding and the abort at once. */
static void busy_launcher(void)
{
    const pid_t proxy = getppid();
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        kill(proxy, SIGSTOP);
        if (fork() == 0) {
            for (int unread = 0; !unread && ioctl(STDERR_FILENO, FIONREAD, &unread) == 0;)
                usleep(1000);
            usleep(100000);
            _exit(kill(proxy, SIGCONT));
        }
    }
    one_rank_errs();
}

static void one_rank_skips(void)
{
    if (rank == 1)
        MPI_Reduce(&data, NULL, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
}

static int has_libdw(void)
{
    char line[512];
    int found = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        found |= strstr(line, "/libdw") != NULL;
    fclose(maps);
    return found;
}

static void host_state(void)
{
    const int before = has_libdw();
    errno = EDOM;
    MISUSE();
    const int kept = errno == EDOM;
    printf("libdw %d then %d, errno %s\n", before, has_libdw(), kept ? "kept" : "changed");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"repeat", repeat},          {"threads", threads},
                 {"many-sites", many_sites},  {"in-place", in_place_everywhere},
                 {"one-errs", one_rank_errs}, {"one-skips", one_rank_skips},
                 {"host-state", host_state},  {"busy-launcher", busy_launcher}};
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    MPI_Finalize();
    printf("finished with %d errors\n", returned);
    return 0;
}
