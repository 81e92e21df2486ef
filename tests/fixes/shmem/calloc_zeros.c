/* shmem_calloc hands out a block that was just filled and freed, and is asked for too much. */
#include <shmem.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    enum { COUNT = 1000 };
    static const long zeros[COUNT];
    int wrong = 0;
    shmem_init();
    for (int round = 0; round < 3; round++) {
        long *block = shmem_calloc(COUNT, sizeof *block);
        if (memcmp(block, zeros, sizeof zeros) != 0)
            wrong = printf("FAIL round %d got a block that is not zeros\n", round);
        memset(block, 0xa5, sizeof zeros);
        shmem_free(block);
    }
    if (shmem_calloc(1 << 20, 1 << 20))
        wrong = printf("FAIL got a block that is larger than the heap\n");
    if (shmem_my_pe() == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return wrong != 0;
}
