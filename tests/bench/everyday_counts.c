/* everyday_counts FILE: run each everyday operation, and have callgrind write its counts. */
#include "everyday_operations.h"

#include <mpi.h>
#include <valgrind/callgrind.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    operations_begin(argv[1]);
    CALLGRIND_START_INSTRUMENTATION;
    for (const struct operation *operation = operations; operation->name; operation++) {
        operation->run();
        operation->run();
        MPI_Barrier(MPI_COMM_WORLD);
        CALLGRIND_ZERO_STATS;
        operation->run();
        CALLGRIND_DUMP_STATS_AT(operation->name);
    }
    CALLGRIND_STOP_INSTRUMENTATION;
    operations_end();
    return MPI_Finalize();
}
