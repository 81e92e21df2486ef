#include "calls/opal.h"
#include "shim/catalogue/fix.h"

extern const struct fix local_copy_tail;

static int pack(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                size_t *bytes)
{
    const int is_done =
        real_opal_pack_homogeneous_contig_with_gaps(convertor, iov, iov_count, bytes);
    if (UNLIKELY(*iov_count == 0) && *bytes > 0 && fix_engage(&local_copy_tail))
        *iov_count = 1;
    return is_done;
}

const struct fix local_copy_tail = {
    .id = "local-copy-tail",
    .summary =
        "A rank's copy to itself loses its last bytes if the items that it sends have padding",
    .cause = "Open MPI copies between two datatypes in pieces of 64 KiB. If the last piece holds "
             "only the rest of one padded item, it is packed, but counted as no piece. Collectives "
             "copy a rank's own block in this way, and one-sided calls all data within a node.",
    .repair = "The piece is counted.",
    .calls =
        "MPI_Gather* MPI_Scatter* MPI_Allgather* MPI_Alltoall* MPI_Put MPI_Get MPI_Rput MPI_Rget",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPAL, .since = VERSION(4, 0, 2)}),
    .needs = NEEDS(NEED_INNER_CALL("opal_pack_homogeneous_contig_with_gaps")),
    .hooks = HOOKS(INSTEAD_OF(opal_pack_homogeneous_contig_with_gaps, pack)),
};
