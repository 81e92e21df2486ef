/* PE 0 polls a word in static data, which PE 1 sets once PE 0 has left the barrier. */
#pragma once

#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

/* Seconds of its own processor time, so that a busy machine does not fail a healthy library. */
enum { PATIENCE = 2 };

static long word;

/* `sees` is given the number of a way to poll, and says whether the word has changed. */
static int poll_each_way(int ways, bool (*sees)(int way))
{
    int wrong = 0;
    shmem_init();
    const int me = shmem_my_pe();
    long *turn = shmem_malloc(sizeof *turn);
    *turn = -1;
    for (int way = 0; way < ways; way++) {
        word = 0;
        shmem_barrier_all();
        if (me == 1) {
            shmem_long_wait_until(turn, SHMEM_CMP_EQ, way);
            shmem_long_atomic_set(&word, 1, 0);
        } else if (me == 0) {
            shmem_long_p(turn, way, 1);
            bool seen = wrong;
            for (const clock_t end = clock() + PATIENCE * CLOCKS_PER_SEC; !seen && clock() < end;)
                seen = sees(way);
            if (!seen)
                wrong = printf("FAIL way %d of polling got %ld wanted 1\n", way, word);
        }
        shmem_barrier_all();
    }
    if (me == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return wrong != 0;
}
