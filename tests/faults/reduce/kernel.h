/* Takes one reduction kernel through every call that reaches it, on two ranks. Rank 0 is judged,
 * and does the arithmetic behind its own results, so rank 1 may lack the preload. */
#pragma once

#include "collective.h"

#include <stdint.h>
#include <string.h>

enum { ELEMENTS = 131 }; /* whole vectors of any width, and a few elements more */

struct kernel_case {
    const char *name;
    MPI_Op op;
    MPI_Datatype type;
    uint64_t first, second, result; /* the low bytes of each count */
};

struct operands {
    uint64_t room[2 * ELEMENTS];
};

static inline size_t width_of(const struct kernel_case *kernel)
{
    int size;
    MPI_Type_size(kernel->type, &size);
    return (size_t)size;
}

static inline struct operands filled(const struct kernel_case *kernel, uint64_t value)
{
    struct operands operands = {{0}};
    const size_t width = width_of(kernel);
    for (size_t i = 0; i < sizeof operands.room / sizeof value; i++)
        memcpy((char *)operands.room + i * width, &value, width);
    return operands;
}

/* Leaves the buffer empty for the next call. */
static inline void judge(const struct kernel_case *kernel, struct operands *got, size_t count,
                         const char *form, const char *call)
{
    const size_t width = width_of(kernel);
    for (size_t i = 0; world_rank == 0 && i < count; i++) {
        long long value = 0, wanted = 0;
        memcpy(&value, (char *)got->room + i * width, width);
        memcpy(&wanted, &kernel->result, width);
        compare(value, wanted, "%s in %s %s, element %zu", kernel->name, form, call, i);
    }
    *got = filled(kernel, 0);
}

static inline void check_collectives(const struct kernel_case *kernel, enum form form,
                                     MPI_Comm backwards)
{
    const struct operands mine = filled(kernel, world_rank ? kernel->second : kernel->first);
    const int counts[] = {ELEMENTS, ELEMENTS};
    const char *name = form_names[form];
    struct operands got = filled(kernel, 0);

    IN_FORM(form, Reduce, Ireduce, &mine, &got, ELEMENTS, kernel->type, kernel->op, 0,
            MPI_COMM_WORLD);
    judge(kernel, &got, ELEMENTS, name, "reduce");
    IN_FORM(form, Allreduce, Iallreduce, &mine, &got, ELEMENTS, kernel->type, kernel->op,
            MPI_COMM_WORLD);
    judge(kernel, &got, ELEMENTS / 2, name, "allreduce"); /* rank 1 may compute the second half */
    IN_FORM(form, Reduce_scatter, Ireduce_scatter, &mine, &got, counts, kernel->type, kernel->op,
            MPI_COMM_WORLD);
    judge(kernel, &got, ELEMENTS, name, "reduce-scatter");
    IN_FORM(form, Reduce_scatter_block, Ireduce_scatter_block, &mine, &got, ELEMENTS, kernel->type,
            kernel->op, MPI_COMM_WORLD);
    judge(kernel, &got, ELEMENTS, name, "block reduce-scatter");
    IN_FORM(form, Scan, Iscan, &mine, &got, ELEMENTS, kernel->type, kernel->op, backwards);
    judge(kernel, &got, ELEMENTS, name, "scan");
}

static inline void check_accumulates(const struct kernel_case *kernel, MPI_Win window,
                                     struct operands *target)
{
    const struct operands second = filled(kernel, kernel->second);
    struct operands old;
    for (int call = 0; call < 3; call++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        *target = filled(kernel, kernel->first);
        MPI_Win_sync(window);
        if (call == 0)
            MPI_Accumulate(&second, ELEMENTS, kernel->type, 0, 0, ELEMENTS, kernel->type,
                           kernel->op, window);
        else if (call == 1)
            MPI_Get_accumulate(&second, ELEMENTS, kernel->type, &old, ELEMENTS, kernel->type, 0, 0,
                               ELEMENTS, kernel->type, kernel->op, window);
        else
            MPI_Fetch_and_op(&second, &old, kernel->type, 0, 0, kernel->op, window);
        MPI_Win_unlock(0, window);
        judge(kernel, target, call == 2 ? 1 : ELEMENTS, "one-sided", "accumulate");
    }
}

static inline void check_kernels(const struct kernel_case *kernels, size_t count)
{
    struct operands *target;
    MPI_Comm backwards;
    MPI_Win window;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -world_rank, &backwards);
    MPI_Win_allocate(sizeof *target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &window);
    for (const struct kernel_case *kernel = kernels; kernel < kernels + count; kernel++) {
        struct operands first = filled(kernel, kernel->first);
        struct operands second = filled(kernel, kernel->second);
        MPI_Reduce_local(&first, &second, ELEMENTS, kernel->type, kernel->op);
        judge(kernel, &second, ELEMENTS, "local", "reduce");
        for (int form = 0; form < FORMS; form++)
            check_collectives(kernel, form, backwards);
        if (world_rank == 0)
            check_accumulates(kernel, window, target);
    }
    MPI_Win_free(&window);
    MPI_Comm_free(&backwards);
}
