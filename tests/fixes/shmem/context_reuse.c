/* Open MPI frees no context before the end, so one that is created in a loop must be reused. */
#include <shmem.h>
#include <stdio.h>

int main(void)
{
    int provided;
    shmem_ctx_t first, second;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    shmem_ctx_create(SHMEM_CTX_SERIALIZED, &first);
    shmem_ctx_destroy(first);
    shmem_ctx_create(SHMEM_CTX_SERIALIZED, &second);
    puts(first == second ? "PASS" : "FAIL got a new context, wanted the idle one");
    shmem_ctx_destroy(second);
    shmem_finalize();
    return 0;
}
