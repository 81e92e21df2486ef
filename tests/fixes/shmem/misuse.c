/* PE 0 makes the one erroneous call that the argument names. */
#include <shmem.h>
#include <stdio.h>
#include <string.h>

static long words[2];

static void misuse(const char *which)
{
    long on_stack = 0;
    if (strcmp(which, "pe-high") == 0)
        shmem_long_atomic_add(words, 1, shmem_n_pes());
    else if (strcmp(which, "pe-negative") == 0)
        shmem_long_finc(words, -1);
    else if (strcmp(which, "stack") == 0)
        shmem_ctx_long_atomic_compare_swap(SHMEM_CTX_DEFAULT, &on_stack, 0, 1, 0);
    else if (strcmp(which, "null-atomic") == 0)
        shmem_double_atomic_set(NULL, 1, 0);
    else if (strcmp(which, "null-put") == 0)
        shmem_putmem(NULL, words, sizeof words, 0);
    else if (strcmp(which, "unaligned") == 0)
        shmem_long_atomic_fetch((long *)((char *)words + sizeof(int)), 0);
#ifdef shmem_atomic_fetch_nbi
    else if (strcmp(which, "nbi") == 0)
        shmem_size_atomic_fetch_nbi((size_t *)words, (size_t *)&on_stack, 0);
#endif
}

int main(int argc, char **argv)
{
    shmem_init();
    if (shmem_my_pe() == 0 && argc > 1)
        misuse(argv[1]);
    shmem_finalize();
    puts("went on");
    return 0;
}
