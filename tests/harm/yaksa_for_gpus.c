/* yaksa_for_gpus: an MPICH that says it serves a GPU must keep yaksa. No package has such a build
 * of 4.0.2, so the stand-in is Debian's with MPIX_GPU_query_support overwritten in memory. */
#include "expect.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

static int yaksa_reduces(void)
{
    int provided, index, count, value = -1;
    MPI_T_cvar_handle handle;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_T_cvar_get_index("MPIR_CVAR_ENABLE_YAKSA_REDUCTION", &index);
    MPI_T_cvar_handle_alloc(index, NULL, &handle, &count);
    MPI_T_cvar_read(handle, &value);
    return value;
}

int main(int argc, char **argv)
{
    /* movl $1, (%rsi); xorl %eax, %eax; ret */
    static const unsigned char always_yes[] = {0xc7, 0x06, 1, 0, 0, 0, 0x31, 0xc0, 0xc3};
    const uintptr_t query = (uintptr_t)PMPIX_GPU_query_support;
    mprotect((void *)(query & -4096), 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy((void *)query, always_yes, sizeof always_yes);

    unsigned mine = start(&argc, &argv) ? 1 : UINT32_MAX, largest = 0;
    expect("yaksa after the start", yaksa_reduces(), 1);
    MPI_Allreduce(&mine, &largest, 1, MPI_UNSIGNED, MPI_MAX, MPI_COMM_WORLD);
    expect("the maximum", largest, UINT32_MAX);
    expect("yaksa after a mended call", yaksa_reduces(), 1);
    MPI_Reduce_local(&mine, &largest, 1, MPI_UNSIGNED, MPI_MAX);
    return finish();
}
