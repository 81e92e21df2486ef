/* Rank 0 sends contiguous doubles and rank 1 receives them into strided vectors, over TCP in
 * fragments that are no multiple of 8 bytes. Right: every block holds its values, and every gap
 * is untouched.
 *
 * fix: unpack-partial
 * ranks: 2
 * bare rank: 0
 * environment: OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_max_send_size=8253
 * environment: OMPI_MCA_btl_tcp_eager_limit=4099 OMPI_MCA_btl_tcp_rndv_eager_limit=4099
 * fails by: wrong-result
 * fails on: openmpi-4.0.5
 * healthy on: debian-openmpi
 * also fails on: openmpi-4.0.2 openmpi-4.0.3 openmpi-4.0.4
 * also healthy on: openmpi-4.1.1 openmpi-4.1.6 openmpi-5.0.5 openmpi-5.0.11
 */
#include "unpack_strided.h"

int main(int argc, char **argv)
{
    return receive_strided(argc, argv, 20000);
}
