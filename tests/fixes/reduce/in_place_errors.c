/* The errors of reduce-in-place, and its memory: in_place_errors
 * off-root|no-memory|one-copy|no-copy */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MIB = 1 << 20, COUNT = 64 * MIB / sizeof(long) };

static int raised;

static void on_error(MPI_Comm *comm, int *error, ...)
{
    (void)comm;
    MPI_Error_class(*error, &raised);
}

static long status_in_mib(const char *label)
{
    char line[256];
    long kib = 0;
    FILE *file = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            kib = strtol(line + strlen(label), NULL, 10);
    fclose(file);
    return kib / 1024;
}

int main(int argc, char **argv)
{
    int rank, right = 1;
    long *values = malloc(COUNT * sizeof *values);
    MPI_Errhandler handler;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = 1;

    if (strcmp(argv[1], "off-root") == 0 && rank == 1) {
        const int error = MPI_Reduce(MPI_IN_PLACE, values, 9, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
        right = error == MPI_ERR_BUFFER && raised == MPI_ERR_BUFFER;
    } else if (strcmp(argv[1], "no-memory") == 0 && rank == 1) {
        const struct rlimit tight = {(status_in_mib("VmSize:") + 16) * MIB, RLIM_INFINITY};
        setrlimit(RLIMIT_AS, &tight);
        MPI_Reduce(MPI_IN_PLACE, values, COUNT, MPI_LONG, MPI_SUM, 1, MPI_COMM_WORLD);
        right = raised == MPI_ERR_NO_MEM && values[0] == 1;
    } else if (strstr(argv[1], "-copy")) {
        /* The first calls show what the library itself needs. */
        long *result = malloc(COUNT * sizeof *result);
        for (int round = 0; round < 2; round++)
            MPI_Reduce(values, result, COUNT, MPI_LONG, MPI_SUM, 1, MPI_COMM_WORLD);
        const long peak = status_in_mib("VmHWM:"), resident = status_in_mib("VmRSS:");
        for (int round = 0; round < 3; round++)
            MPI_Reduce(rank ? MPI_IN_PLACE : values, rank ? values : NULL, COUNT, MPI_LONG, MPI_SUM,
                       1, MPI_COMM_WORLD);
        const long grown = status_in_mib("VmHWM:") - peak;
        printf("rank %d grew by %ld MiB\n", rank, grown);
        right = grown <= (rank && strcmp(argv[1], "one-copy") == 0 ? 64 : 0) + 16 &&
                (rank == 0 || values[COUNT - 1] == 4);

        /* The copy's memory is used again at once, and given back when it lies idle. */
        for (int wait = 0; wait < 600 && status_in_mib("VmRSS:") > resident + 32; wait++)
            usleep(100000);
        right = right && status_in_mib("VmRSS:") <= resident + 32;

        /* The repair may turn MPICH's check for equal buffers off, but only for its own call. */
        MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
        MPI_Reduce(values, values, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_SELF);
        right = right && raised == MPI_ERR_BUFFER;
    }
    puts(right ? "PASS" : "FAIL");
    MPI_Finalize();
    return !right;
}
