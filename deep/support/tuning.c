#include "deep/support/tuning.h"

#include "deep/support/case.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The values are separated by spaces. One is drawn, and "-" leaves the variable unset. */
struct parameter {
    const char *library; /* how its version string starts */
    enum feature feature;
    const char *name, *values;
};

#define TUNED(call) "Open MPI", FEATURE_ALGORITHMS, "OMPI_MCA_coll_tuned_" call "_algorithm"
#define NBC(call) "Open MPI", FEATURE_ALGORITHMS, "OMPI_MCA_coll_libnbc_" call "_algorithm"
#define INTRA(call) "MPICH", FEATURE_ALGORITHMS, "MPIR_CVAR_" call "_INTRA_ALGORITHM"
#define ADJUST(call) "Intel", FEATURE_ALGORITHMS, "I_MPI_ADJUST_" call

/* Left out are the algorithms that a library offers only for some calls, such as those for two
 * ranks, and Open MPI's reductions that assume a commutative operation: it does not fall back. */
static const struct parameter parameters[] = {
    {"Open MPI", FEATURE_ALGORITHMS, "OMPI_MCA_coll_tuned_use_dynamic_rules", "1"},
    {TUNED("allgather"), "1 2 3 4 5"},
    {TUNED("allgatherv"), "1 2 3 4"},
    {TUNED("allreduce"), "1 2 3"},
    {TUNED("alltoall"), "1 2 3 4"},
    {TUNED("alltoallv"), "1 2"},
    {TUNED("barrier"), "1 2 3 4 6"},
    {TUNED("bcast"), "1 2 3 4 5 6 7 8 9"},
    {TUNED("exscan"), "1 2"},
    {TUNED("gather"), "1 2 3"},
    {TUNED("reduce"), "1 6"},
    {TUNED("reduce_scatter"), "1 4"},
    {TUNED("reduce_scatter_block"), "1 2 3 4"},
    {TUNED("scan"), "1 2"},
    {TUNED("scatter"), "1 2"},
    {NBC("iallgather"), "1 2"},
    {NBC("iallreduce"), "- 2 3 4"},
    {NBC("ibcast"), "1 2 3 4"},
    {NBC("iexscan"), "1 2"},
    {NBC("ireduce"), "- 2 3"},
    {NBC("iscan"), "1 2"},
    {"Open MPI", FEATURE_TRANSPORT, "OMPI_MCA_btl_vader_single_copy_mechanism", "- none"},
    {"Open MPI", FEATURE_TRANSPORT, "OMPI_MCA_btl_vader_max_send_size", "- 8253"},
    {"Open MPI", FEATURE_TRANSPORT, "OMPI_MCA_btl_tcp_max_send_size", "- 8253"},
    {"Open MPI", FEATURE_TRANSPORT, "OMPI_MCA_btl_tcp_links", "- 2"},
    {"Open MPI", FEATURE_TRANSPORT, "OMPI_MCA_io_ompio_num_aggregators", "- 2"},

    {"MPICH", FEATURE_ALGORITHMS, "MPIR_CVAR_DEVICE_COLLECTIVES", "none"},
    {INTRA("ALLGATHER"), "brucks nb recursive_doubling ring"},
    {INTRA("ALLGATHERV"), "brucks nb recursive_doubling ring"},
    {INTRA("ALLREDUCE"), "nb smp recursive_doubling reduce_scatter_allgather"},
    {INTRA("ALLTOALL"), "brucks nb pairwise scattered"},
    {INTRA("ALLTOALLV"), "nb scattered"},
    {INTRA("ALLTOALLW"), "nb scattered"},
    {INTRA("BCAST"), "binomial nb smp scatter_recursive_doubling_allgather scatter_ring_allgather"},
    {INTRA("GATHER"), "binomial nb"},
    {INTRA("REDUCE"), "binomial nb smp reduce_scatter_gather"},
    {INTRA("REDUCE_SCATTER"), "nb pairwise recursive_doubling recursive_halving"},
    {INTRA("REDUCE_SCATTER_BLOCK"), "nb pairwise recursive_doubling recursive_halving"},
    {INTRA("SCAN"), "nb smp recursive_doubling"},
    {INTRA("SCATTER"), "binomial nb"},
    {"MPICH", FEATURE_TRANSPORT, "MPIR_CVAR_NUM_CLIQUES", "2 3 4"},
    {"MVAPICH", FEATURE_TRANSPORT, "MPIR_CVAR_NUM_CLIQUES", "2 3 4"},

    {ADJUST("ALLGATHER"), "1 2 3 4"},
    {ADJUST("ALLGATHERV"), "1 2 3 4"},
    {ADJUST("ALLREDUCE"), "1 2 3 5"},
    {ADJUST("ALLTOALL"), "1 2 3"},
    {ADJUST("BCAST"), "1 2 3"},
    {ADJUST("GATHER"), "1 3"},
    {ADJUST("REDUCE"), "1 2 5"},
    {ADJUST("REDUCE_SCATTER"), "1 2 3 4"},
    {ADJUST("SCATTER"), "1 3"},
};

static unsigned features;
static bool is_set[COUNT_OF(parameters)];

static bool set_variable(const struct parameter *parameter, uint64_t key)
{
    char values[128], *words[16], *rest = values;
    unsigned count = 0;
    snprintf(values, sizeof values, "%s", parameter->values);
    do
        words[count++] = strsep(&rest, " ");
    while (rest);
    const char *value = words[key % count];
    return strcmp(value, "-") != 0 && !getenv(parameter->name) &&
           setenv(parameter->name, value, 0) == 0;
}

void tuning_draw(uint64_t seed, uint64_t job, unsigned without_features)
{
    /* The periods have no common factor with each other, or with that of the jobs' sizes. */
    features = (unsigned)(job % 3 == 2) << FEATURE_ALGORITHMS |
               (unsigned)(job % 7 % 3 == 1) << FEATURE_TRANSPORT |
               (unsigned)(job % 11 % 4 == 3) << FEATURE_THREADS;
    features &= ~without_features;

    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    for (int i = 0; i < COUNT_OF(parameters); i++) {
        const struct parameter *parameter = &parameters[i];
        if (features >> parameter->feature & 1 &&
            strncmp(version, parameter->library, strlen(parameter->library)) == 0)
            is_set[i] = set_variable(parameter, mix(mix(mix(0, seed), job), (uint64_t)i));
    }
}

bool tuning_wants_threads(void)
{
    return features >> FEATURE_THREADS & 1;
}

void tuning_tell(void)
{
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (features >> feature & 1)
            draws(feature, 100);
    if (tuning_wants_threads())
        tell("MPI is started with MPI_THREAD_MULTIPLE");
    for (int i = 0; i < COUNT_OF(parameters); i++)
        if (is_set[i])
            tell("%s=%s", parameters[i].name, getenv(parameters[i].name));
}
