#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_op.h"

#include <stdatomic.h>

enum { COLUMNS = COLUMN_UINT16 + 1 };
enum verdict { UNTRIED, WRAPS, SATURATES };

static struct op_kernels sum;
static op_kernel *given[COLUMNS];
static _Atomic(enum verdict) verdicts[COLUMNS];

/* 0x80... doubles to 0 when it wraps, signed or not. */
static enum verdict try_kernel(op_kernel *kernel, size_t width)
{
    _Alignas(32) unsigned char in[32] = {0}, inout[32] = {0};
    int count = (int)(sizeof in / width);
    mpi_type type = width == 1 ? MPI_INT8_T : MPI_INT16_T;
    in[width - 1] = inout[width - 1] = 0x80;
    kernel(in, inout, &count, &type, NULL);
    return inout[width - 1] ? SATURATES : WRAPS;
}

/* A kernel is tried only once the program needs it: on a Xeon with AVX-512, a process that has run
 * one passes messages a quarter slower from then on. The three-buffer kernels load each vector
 * before they store it, so the output may be one of the inputs. */
static void add(enum op_column column, const void *in, void *inout, int *count, mpi_type *type,
                struct op_module *module)
{
    if (verdicts[column] == UNTRIED)
        verdicts[column] = try_kernel(given[column], column < COLUMN_INT16 ? 1 : 2);
    if (verdicts[column] == SATURATES)
        sum.three_buffers[column](in, inout, inout, count, type, module);
    else
        given[column](in, inout, count, type, module);
}

#define ADD_IN(name, column)                                                  \
    static void name(const void *in, void *inout, int *count, mpi_type *type, \
                     struct op_module *module)                                \
    {                                                                         \
        add(column, in, inout, count, type, module);                          \
    }

ADD_IN(add_int8, COLUMN_INT8)
ADD_IN(add_uint8, COLUMN_UINT8)
ADD_IN(add_int16, COLUMN_INT16)
ADD_IN(add_uint16, COLUMN_UINT16)

static const char *replace_kernels(void)
{
    static op_kernel *const ours[COLUMNS] = {[COLUMN_INT8] = add_int8,
                                             [COLUMN_UINT8] = add_uint8,
                                             [COLUMN_INT16] = add_int16,
                                             [COLUMN_UINT16] = add_uint16};
    if (!op_kernels_of(library_of(API_MPI), MPI_SUM, &sum))
        return "its table of kernels has a layout that mpimend does not know";
    for (size_t column = 0; column < COLUMNS; column++) {
        op_kernel **const entry = &sum.two_buffers[column];
        if (!*entry || *entry == ours[column] || !sum.three_buffers[column])
            continue;
        given[column] = *entry;
        verdicts[column] = UNTRIED;
        *entry = ours[column];
    }
    return NULL;
}

const struct fix avx_sum_saturates = {
    .id = "avx-sum-saturates",
    .summary =
        "MPI_SUM of 8-bit and 16-bit integers saturates in some elements, and wraps in others",
    .cause = "On processors with AVX, Open MPI's op/avx component adds these integers with "
             "instructions that saturate. The elements after the last whole vector wrap around "
             "instead. So a sum that overflows depends on its position in the buffer.",
    .repair = "Each kernel that saturates is replaced by the library's three-buffer AVX kernel. "
              "Every element then wraps around, as in C and in other MPIs. No call is wrapped.",
    .limits = "The MPI standard does not say what an overflow gives. Results that depend on "
              "saturation will change.",
    .calls = "MPI_Reduce* MPI_Allreduce MPI_Scan MPI_Exscan MPI_Accumulate MPI_Get_accumulate "
             "MPI_Raccumulate MPI_Rget_accumulate",
    .upstream = "https://github.com/open-mpi/ompi/issues/8045",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_NONE,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI, NEED_KNOWN_RELEASE, NEED_RELEASE_BUILD),
    .after_start = replace_kernels,
};
