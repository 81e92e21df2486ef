/* Accumulates into two items of a target type of two doubles. Right: all four gain their values.
 *
 * fix: accumulate-target-count
 * ranks: 2
 * environment: OMPI_MCA_osc=ucx OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * environment: OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any
 * fails by: wrong-result crash
 * fails on: debian-openmpi
 * also healthy on: openmpi-5.0.11
 */
#include "accumulate.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype from = vector_of(1, CELLS, CELLS, MPI_DOUBLE), to = vector_of(1, 2, 2, MPI_DOUBLE);
    accumulate_in_each_way(from, 0, 2, to);
    MPI_Type_free(&from);
    MPI_Type_free(&to);
    return finish();
}
