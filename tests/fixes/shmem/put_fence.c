/* Each PE puts to the next one's heap or static data, as the argument says, and calls a fence. */
#include <shmem.h>
#include <string.h>

int main(int argc, char **argv)
{
    static long in_static;
    shmem_init();
    long *in_heap = shmem_malloc(sizeof *in_heap);
    long *word = argc > 1 && strcmp(argv[1], "static") == 0 ? &in_static : in_heap;
    shmem_long_p(word, 1, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_fence();
    shmem_fence();
    shmem_finalize();
    return 0;
}
