/* Accumulates whose origin type is one block that begins four doubles into the buffer. Right: the
 * target gains the values of that block.
 *
 * fix: accumulate-origin-offset
 * ranks: 2
 * environment: OMPI_MCA_osc=ucx OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * environment: OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-5.0.11
 */
#include "accumulate.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype from, to = vector_of(1, CELLS, CELLS, MPI_DOUBLE);
    MPI_Type_create_indexed_block(1, CELLS, (int[]){CELLS}, MPI_DOUBLE, &from);
    MPI_Type_commit(&from);
    accumulate_in_each_way(from, CELLS, 1, to);
    accumulate_in_each_way(from, CELLS, CELLS, MPI_DOUBLE);
    MPI_Type_free(&from);
    MPI_Type_free(&to);
    return finish();
}
