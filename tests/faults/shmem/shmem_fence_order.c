/* PE 1 stores data, calls a fence and sets a flag; PE 0 sees the flag and reads the data. Each
 * lies in the heap or in static data, and each kind of store is tried, with and without a context.
 * Right: the data is complete whenever the flag is seen.
 *
 * fix: shmem-fence-order
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * bare rank: 1
 * tries: 10
 * fails by: wrong-result
 * fails on: debian-oshmem
 * healthy on: oshmem-5.0.11
 * also healthy on: oshmem-4.1.6
 */
#include <shmem.h>
#include <stdio.h>
#include <unistd.h>

enum { COUNT = 4096 };
enum store { P, PUT, PUT_NBI, IPUT, ADD, AND, OR, XOR, STORES };

static unsigned long static_data[COUNT], source[COUNT], static_flag;

/* Each turns the last word from 6 into something else. */
static void store(enum store how, shmem_ctx_t context, unsigned long *data)
{
    unsigned long *last = &data[COUNT - 1];
    if (how == P)
        shmem_ctx_ulong_p(context, last, 0, 0);
    else if (how == PUT)
        shmem_ctx_ulong_put(context, data, source, COUNT, 0);
    else if (how == PUT_NBI)
        shmem_ctx_ulong_put_nbi(context, data, source, COUNT, 0);
    else if (how == IPUT)
        shmem_ctx_ulong_iput(context, last - 2, source, 2, 1, 2, 0);
    else if (how == ADD)
        shmem_ctx_ulong_atomic_add(context, last, 1, 0);
    else if (how == AND)
        shmem_ctx_ulong_atomic_and(context, last, 2, 0);
    else if (how == OR)
        shmem_ctx_ulong_atomic_or(context, last, 1, 0);
    else
        shmem_ctx_ulong_atomic_xor(context, last, 2, 0);
}

static int is_stale(enum store how, shmem_ctx_t context, unsigned long *data, unsigned long *flag)
{
    int stale = 0;
    data[COUNT - 1] = 6;
    *flag = 0;
    shmem_barrier_all();
    if (shmem_my_pe() == 1) {
        usleep(1000); /* until PE 0 has left the barrier, which would take the data in */
        store(how, context, data);
        if (context == SHMEM_CTX_DEFAULT)
            shmem_fence();
        else
            shmem_ctx_fence(context);
        shmem_ctx_ulong_atomic_set(context, flag, 1, 0);
        shmem_ctx_quiet(context);
    } else if (shmem_my_pe() == 0) {
        usleep(4000); /* until the flag has come, if it can */
        shmem_ulong_wait_until(flag, SHMEM_CMP_EQ, 1);
        stale = data[COUNT - 1] == 6;
    }
    shmem_barrier_all();
    return stale;
}

int main(void)
{
    static const char *const place[] = {"heap", "static"};
    int wrong = 0;
    shmem_init();
    shmem_ctx_t contexts[] = {SHMEM_CTX_DEFAULT, SHMEM_CTX_DEFAULT};
    shmem_ctx_create(0, &contexts[1]);
    unsigned long *datas[] = {shmem_malloc(sizeof static_data), static_data};
    unsigned long *flags[] = {shmem_malloc(sizeof static_flag), &static_flag};
    for (int mix = 0; mix < 8; mix++)
        for (enum store how = P; how < STORES; how++)
            if (is_stale(how, contexts[mix / 4], datas[mix / 2 % 2], flags[mix % 2]))
                wrong = printf("FAIL store %d in context %d, %s data, %s flag: got the old data\n",
                               how, mix / 4, place[mix / 2 % 2], place[mix % 2]);
    if (shmem_my_pe() == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_ctx_destroy(contexts[1]);
    shmem_finalize();
    return wrong != 0;
}
