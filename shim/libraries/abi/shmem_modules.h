/* The tables through which Open MPI's OpenSHMEM reaches its components: mca_spml, mca_atomic and
 * mca_memheap. Every typed, context, deprecated and Fortran function goes through them, and so do
 * the library's locks and collectives. */
#pragma once

#include "shim/libraries/abi/shmem.h"
#include "shim/libraries/library.h"

/* Each returns SHMEM_MODULE_SUCCESS or an error. `remote` is the symmetric address. */
enum { SHMEM_MODULE_SUCCESS = 0 };

/* The signatures that entries share, for a fix that treats several alike. */
#define COPY_PARAMETERS (shmem_context context, void *remote, size_t size, void *local, int pe)
#define COPY_ARGUMENTS (context, remote, size, local, pe)
#define COPY_NBI_PARAMETERS \
    (shmem_context context, void *remote, size_t size, void *local, int pe, void **handle)
#define COPY_NBI_ARGUMENTS (context, remote, size, local, pe, handle)
#define UPDATE_PARAMETERS (shmem_context context, void *remote, uint64_t value, size_t size, int pe)
#define UPDATE_ARGUMENTS (context, remote, value, size, pe)
#define FETCH_PARAMETERS \
    (shmem_context context, void *remote, void *old, uint64_t value, size_t size, int pe)
#define FETCH_ARGUMENTS (context, remote, old, value, size, pe)
#define COMPARE_PARAMETERS                                                               \
    (shmem_context context, void *remote, void *old, uint64_t condition, uint64_t value, \
     size_t size, int pe)
#define COMPARE_ARGUMENTS (context, remote, old, condition, value, size, pe)

typedef int shmem_copy_fn COPY_PARAMETERS;
typedef int shmem_copy_nbi_fn COPY_NBI_PARAMETERS;
typedef int shmem_update_fn UPDATE_PARAMETERS;
typedef int shmem_fetch_fn FETCH_PARAMETERS;
typedef int shmem_compare_fn COMPARE_PARAMETERS;

struct shmem_entries {
    int (*create_context)(long options, shmem_context *context);
    shmem_copy_fn *put, *get;
    shmem_copy_nbi_fn *put_nbi, *get_nbi;
    int (*wait)(void *word, int comparison, void *value, int type);
    int (*test)(void *word, int comparison, void *value, int type, int *holds);
    int (*fence)(shmem_context context);
    int (*quiet)(shmem_context context);

    shmem_update_fn *add, *bit_and, *bit_or, *bit_xor;
    shmem_fetch_fn *fetch_add, *fetch_and, *fetch_or, *fetch_xor, *swap;
    shmem_compare_fn *compare_swap;

    int (*allocate)(size_t size, void **block);
    int (*is_symmetric)(const void *address);
};

/* What lies beside the tables. */
extern HIDDEN struct shmem_runtime {
    void (*progress)(void);
    void (*abort)(int status);
    const int *thread_level;
    const shmem_context *default_context;
} shmem_runtime;

/* For a fix's `prepare`: NULL, or why this library's tables are not ours to change. */
const char *shmem_modules_find(const struct library *library);

struct shmem_heap {
    const char *start;
    size_t size;
};

/* After the start: the part of the symmetric heap that programs allocate from. It is all zeros if
 * the heap is not where the site asked for it. */
struct shmem_heap shmem_heap_find(void);

/* After the start, which fills the tables: copy all entries to `behind`, then put in their place
 * those that `ours` sets. */
void shmem_modules_interpose(const struct shmem_entries *ours, struct shmem_entries *behind);
