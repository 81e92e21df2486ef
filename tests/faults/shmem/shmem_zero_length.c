/* Puts and gets of no elements with null pointers, in each form, and then a real put.
 * Right: the first do nothing, and the last arrives.
 *
 * fix: shmem-zero-length
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * fails by: error
 * fails on: debian-oshmem
 * also fails on: oshmem-4.1.1 oshmem-4.1.6 oshmem-5.0.11
 */
#include <shmem.h>
#include <stdio.h>

#define EACH_DIRECTION(before, after, ...) \
    before##put##after(__VA_ARGS__);       \
    before##get##after(__VA_ARGS__)

int main(void)
{
    static int word;
    shmem_init();
    const int me = shmem_my_pe(), next = (me + 1) % shmem_n_pes();
    shmem_ctx_t context;
    shmem_ctx_create(0, &context);
    EACH_DIRECTION(shmem_, mem, NULL, NULL, 0, next);
    EACH_DIRECTION(shmem_, mem_nbi, NULL, NULL, 0, next);
    EACH_DIRECTION(shmem_, 128, NULL, NULL, 0, me);
    EACH_DIRECTION(shmem_double_, , NULL, NULL, 0, next);
    EACH_DIRECTION(shmem_uint16_, _nbi, NULL, NULL, 0, next);
    EACH_DIRECTION(shmem_int_i, , NULL, NULL, 1, 2, 0, next);
    EACH_DIRECTION(shmem_i, 64, NULL, NULL, 1, 2, 0, next);
    EACH_DIRECTION(shmem_ctx_, mem, context, NULL, NULL, 0, next);
    EACH_DIRECTION(shmem_ctx_long_, _nbi, context, NULL, NULL, 0, next);
    EACH_DIRECTION(shmem_ctx_char_i, , context, NULL, NULL, 1, 1, 0, next);
    shmem_ctx_destroy(context);
    shmem_int_put(&word, &(int){7}, 1, next);
    shmem_barrier_all();
    const int accessible = shmem_addr_accessible(NULL, next);
    if (word != 7 || accessible)
        printf("FAIL got %d and NULL accessible %d, wanted 7 and 0\n", word, accessible);
    else if (me == 0)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return word != 7 || accessible;
}
