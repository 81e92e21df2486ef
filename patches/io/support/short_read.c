#include "patches/io/support/short_read.h"

struct short_read {
    struct record record;
    mpi_file file;
    struct read_span span;
    const struct fix *fix;
};

bool read_is_short(struct open_file *open, struct read_span *span, const struct fix *fix)
{
    const char *doubt = open_file_measure(open, span);
    if (doubt)
        fix_give_up(fix, doubt);
    return span->held < span->bytes;
}

void read_cut_count(const struct read_span *span, mpi_status *status, const struct fix *fix)
{
    mpi_count claimed;
    if (status && status != MPI_STATUS_IGNORE &&
        mpi_Get_elements_x(status, MPI_BYTE, &claimed) == MPI_SUCCESS && span->held < claimed &&
        fix_engage(fix))
        mpi_Status_set_elements_x(status, MPI_BYTE, span->held);
}

static void cut_at_completion(struct record *record, mpi_status *status, bool is_final)
{
    struct short_read *const read = (struct short_read *)record;
    struct open_file *const open = open_file_of(read->file);
    (void)is_final;
    if (status && open && read_is_short(open, &read->span, read->fix))
        read_cut_count(&read->span, status, read->fix);
}

void read_cut_later(mpi_request request, mpi_file file, const struct read_span *span,
                    const struct fix *fix)
{
    static const struct record_type short_reads = {KIND_REQUEST, sizeof(struct short_read),
                                                   .complete = cut_at_completion};
    record_add(&short_reads, request,
               &(struct short_read){.file = file, .span = *span, .fix = fix}.record);
}
