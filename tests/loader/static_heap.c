/* A program whose malloc takes from a static array, so that its derived datatypes lie in the
 * executable. One of them meets reduce-lower-bound. */
#include "expect.h"

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

static _Alignas(4096) char heap[1 << 28];
static atomic_size_t used;

void *aligned_alloc(size_t alignment, size_t size)
{
    const size_t room = size + sizeof size + alignment;
    const size_t end = atomic_fetch_add(&used, room) + room, start = (end - size) & -alignment;
    if (end > sizeof heap)
        return NULL;
    memcpy(&heap[start - sizeof size], &size, sizeof size);
    return &heap[start];
}

void *malloc(size_t size)
{
    return aligned_alloc(16, size);
}

void *calloc(size_t count, size_t size)
{
    return aligned_alloc(16, count * size);
}

void *realloc(void *old, size_t size)
{
    void *const moved = malloc(size);
    const size_t had = old ? ((size_t *)old)[-1] : 0;
    return moved && had ? memcpy(moved, old, had < size ? had : size) : moved;
}

void free(void *memory)
{
    (void)memory;
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 1; i <= *count; i++)
        ((int *)inout)[i] += ((const int *)in)[i];
}

int main(int argc, char **argv)
{
    int sums[3] = {0};
    MPI_Datatype second;
    MPI_Op op;
    start(&argc, &argv);
    MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_INT, &second);
    second = committed(second);
    expect("the datatype is in the array", (uintptr_t)second - (uintptr_t)heap < sizeof heap, 1);
    MPI_Op_create(add, 1, &op);
    for (int call = 0; call < 2; call++) /* the first never meets the filter */
        MPI_Allreduce((int[]){0, 1, 10}, sums, 2, second, op, MPI_COMM_WORLD);
    expect("the sums", sums[1] + sums[2], 22);
    return finish();
}
