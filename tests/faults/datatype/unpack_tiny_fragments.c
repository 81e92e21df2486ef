/* Rank 1 receives doubles into strided vectors, over TCP in fragments of 3 bytes, so that a double
 * comes in three or four. Right: every block holds its values, and every gap is untouched.
 *
 * fix: unpack-partial
 * ranks: 2
 * bare rank: 0
 * environment: OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_max_send_size=35
 * environment: OMPI_MCA_btl_tcp_eager_limit=128 OMPI_MCA_btl_tcp_rndv_eager_limit=128
 * fails by: wrong-result crash
 * fails on: openmpi-4.0.1
 * also fails on: openmpi-4.0.2 openmpi-4.0.5
 * also healthy on: debian-openmpi openmpi-5.0.11
 */
#include "unpack_strided.h"

int main(int argc, char **argv)
{
    return receive_strided(argc, argv, 30);
}
