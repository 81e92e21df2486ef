/* A stand-in for the OpenSHMEM of Open MPI 4.0.2, which no package carries. It is linked in front
 * of a real liboshmem, and puts that release's fault back: the atomic sets of float and double
 * convert their value to an integer. */
#include <pshmem.h>
#include <stdint.h>

/* This name makes mpimend take the stand-in for the library. */
const char oshmem_version_string[] = "4.0.2";

#define CONVERTING_SETS(real, whole, whole_type)                                                   \
    void pshmem_ctx_##real##_atomic_set(shmem_ctx_t context, real target[], real value, int pe)    \
    {                                                                                              \
        pshmem_ctx_##whole##_atomic_set(context, (void *)target, (whole_type)(uint64_t)value, pe); \
    }                                                                                              \
    void pshmem_##real##_atomic_set(real target[], real value, int pe)                             \
    {                                                                                              \
        pshmem_##whole##_atomic_set((void *)target, (whole_type)(uint64_t)value, pe);              \
    }                                                                                              \
    ALIAS(shmem_ctx_##real##_atomic_set, pshmem_ctx_##real##_atomic_set)                           \
    ALIAS(shmem_##real##_atomic_set, pshmem_##real##_atomic_set)                                   \
    ALIAS(shmem_##real##_set, pshmem_##real##_atomic_set)                                          \
    ALIAS(pshmem_##real##_set, pshmem_##real##_atomic_set)
#define ALIAS(name, function) __typeof__(function)(name) __attribute__((alias(#function)));

CONVERTING_SETS(float, uint, unsigned)
CONVERTING_SETS(double, ulong, unsigned long)
