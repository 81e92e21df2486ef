/* Open MPI's op/avx component adds 8-bit and 16-bit integers with saturating instructions, and the
 * elements left over after the last whole vector with C's, which wrap. So an element's sum depends
 * on its place in the buffer, and on the processor. Its three-buffer kernels all wrap. */
#include "shim/abi/open_mpi_op.h"
#include "shim/fix.h"
#include "shim/log.h"

static struct op_kernels sum;

/* These kernels load each vector before they store it, so the output may be one of the inputs. */
#define WRAPPING_SUM(name, column)                                            \
    static void name(const void *in, void *inout, int *count, mpi_type *type, \
                     struct op_module *module)                                \
    {                                                                         \
        sum.three_buffers[column](in, inout, inout, count, type, module);     \
    }

WRAPPING_SUM(add_int8, COLUMN_INT8)
WRAPPING_SUM(add_uint8, COLUMN_UINT8)
WRAPPING_SUM(add_int16, COLUMN_INT16)
WRAPPING_SUM(add_uint16, COLUMN_UINT16)

/* 0x80... doubles to 0 when it wraps, signed or not. */
static bool saturates(op_kernel *kernel, size_t width)
{
    _Alignas(64) unsigned char in[64] = {0}, inout[64] = {0};
    int count = (int)(sizeof in / width);
    mpi_type type = width == 1 ? MPI_INT8_T : MPI_INT16_T;
    in[width - 1] = inout[width - 1] = 0x80;
    kernel(in, inout, &count, &type, NULL);
    return inout[width - 1] != 0;
}

static void replace_saturating_kernels(void)
{
    static op_kernel *const wrapping[] = {[COLUMN_INT8] = add_int8,
                                          [COLUMN_UINT8] = add_uint8,
                                          [COLUMN_INT16] = add_int16,
                                          [COLUMN_UINT16] = add_uint16};
    if (!op_kernels_of_sum(library_of(API_MPI), &sum)) {
        log_note("avx-sum-saturates: this build's table of kernels is not one that we know");
        return;
    }
    for (size_t column = 0; column < COUNT_OF(wrapping); column++)
        if (sum.three_buffers[column] &&
            saturates(sum.two_buffers[column], column < COLUMN_INT16 ? 1 : 2))
            sum.two_buffers[column] = wrapping[column];
}

static const char *prepare(const struct library *library)
{
    return library_is(library, LIBRARY_OPEN_MPI) ? NULL : "this library has no table of kernels";
}

const struct fix avx_sum_saturates = {
    .id = "avx-sum-saturates",
    .summary =
        "MPI_SUM of 8-bit and 16-bit integers saturates in some elements, and wraps in others",
    .details = "Only on processors with AVX. The standard is silent on overflow; mended, every "
               "element wraps as in C and in other MPIs. Each kernel that is seen to saturate is "
               "replaced by the library's own three-buffer AVX kernel. No call is wrapped.",
    .calls = "MPI_Reduce* MPI_Allreduce MPI_Scan MPI_Exscan MPI_Accumulate MPI_Get_accumulate "
             "MPI_Raccumulate MPI_Rget_accumulate",
    .upstream = "https://github.com/open-mpi/ompi/issues/8045",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0)}),
    .prepare = prepare,
    .after_each_start = replace_saturating_kernels,
};
