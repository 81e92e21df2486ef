/* MPI_Parrived where the two sides have different numbers of partitions, and each request runs
 * twice. The sender cannot be bare, because its second start needs psend-restart.
 * Right: a partition that has arrived holds its data, and in the end all have arrived.
 *
 * fix: partitioned-uneven
 * ranks: 2
 * fails by: wrong-result crash hang
 * fails on: openmpi-5.0.5
 * also fails on: openmpi-5.0.11
 */
#include "parrived.h"

int main(int argc, char **argv)
{
    return check_arrivals(argc, argv, 2);
}
