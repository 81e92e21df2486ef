/* The comparisons of one type's shmem_test and shmem_wait_until, against C's own. */
#pragma once

#include <shmem.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

/* Up to Open MPI 4.1.4 the fixed-width types have one fault, and from 4.1.5 another. */
#define BEFORE_4_1_5 \
    (OSHMEM_MAJOR_VERSION * 10000 + OSHMEM_MINOR_VERSION * 100 + OSHMEM_RELEASE_VERSION < 40105)

static int wrong;

/* Tests with each comparison of a few values. Then PE 0 waits for a word that starts as `far` to
 * come below 10, which PE 1 brings about a little later. */
#define DEFINE_CHECK(name, type, far, last)                                                     \
    static void check_##name(void)                                                              \
    {                                                                                           \
        static const int comparisons[] = {SHMEM_CMP_EQ, SHMEM_CMP_NE, SHMEM_CMP_GT,             \
                                          SHMEM_CMP_GE, SHMEM_CMP_LT, SHMEM_CMP_LE};            \
        const type values[] = {0, 7, far, (type)(last)};                                        \
        __typeof__(type) *word = shmem_malloc(sizeof *word);                                    \
        for (int i = 0; i < 4 * 4 * 6 && shmem_my_pe() == 0; i++) {                             \
            const type a = *word = values[i / 24], b = values[i / 6 % 4];                       \
            const int right[] = {a == b, a != b, a > b, a >= b, a < b, a <= b};                 \
            const int got = shmem_##name##_test(word, comparisons[i % 6], b);                   \
            if (got != right[i % 6] && !wrong++)                                                \
                printf("FAIL " #name " test %d of %#lx with %#lx: got %d wanted %d\n", i % 6,   \
                       (unsigned long)a, (unsigned long)b, got, right[i % 6]);                  \
            if (!wrong && right[i % 6])                                                         \
                shmem_##name##_wait_until(word, comparisons[i % 6], b);                         \
        }                                                                                       \
        *word = far;                                                                            \
        shmem_barrier_all();                                                                    \
        if (shmem_my_pe() == 1) {                                                               \
            usleep(10000);                                                                      \
            shmem_p(word, (type)((far)-1), 0);                                                  \
            usleep(10000);                                                                      \
            shmem_p(word, 3, 0);                                                                \
        } else if (shmem_my_pe() == 0) {                                                        \
            shmem_##name##_wait_until(word, SHMEM_CMP_LT, 10);                                  \
            const type got = *(volatile type *)word;                                            \
            if (got != 3)                                                                       \
                wrong = printf("FAIL " #name " wait: got %#lx wanted 3\n", (unsigned long)got); \
        }                                                                                       \
        shmem_free(word);                                                                       \
    }

static int conclude(void)
{
    if (shmem_my_pe() == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return wrong != 0;
}
