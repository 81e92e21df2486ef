/* What Open MPI's shmem.h declares, the same from 4.0 to 5.0. */
#pragma once

typedef struct shmem_context *shmem_context;

enum shmem_comparison { COMPARE_EQ, COMPARE_NE, COMPARE_GT, COMPARE_LE, COMPARE_LT, COMPARE_GE };
enum shmem_context_option { CONTEXT_PRIVATE = 1 << 0, CONTEXT_SERIALIZED = 1 << 1 };
enum shmem_thread_level { THREADS_MULTIPLE = 3 };
