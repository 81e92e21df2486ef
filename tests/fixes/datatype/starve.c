/* A preload that refuses, at random, one in four of libmpimend's allocations during an unpack. */
#define _GNU_SOURCE

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>

struct convertor;
typedef int unpack_fn(struct convertor *, struct iovec *, uint32_t *, size_t *);

void *__libc_malloc(size_t size);
void *__libc_realloc(void *old, size_t size);

static _Thread_local __attribute__((tls_model("initial-exec"))) bool unpacking;
static long refused;

static bool refuses(void)
{
    static unsigned short state[3];
    const bool refuse = unpacking && erand48(state) < 0.25;
    refused += refuse;
    return refuse;
}

void *malloc(size_t size)
{
    return refuses() ? NULL : __libc_malloc(size);
}

void *realloc(void *old, size_t size)
{
    return refuses() ? NULL : __libc_realloc(old, size);
}

int opal_convertor_unpack(struct convertor *convertor, struct iovec *iov, uint32_t *count,
                          size_t *bytes)
{
    static unpack_fn *next;

    /* The first call binds the symbol and has the library allocate, which it must be able to. */
    unpacking = next != NULL;
    if (!next)
        next = (unpack_fn *)dlsym(RTLD_NEXT, "opal_convertor_unpack");
    const int done = next(convertor, iov, count, bytes);
    unpacking = false;
    return done;
}

static __attribute__((destructor)) void report(void)
{
    if (refused > 0)
        printf("%ld allocations were refused\n", refused);
}
