#include "patches/io/support/flat_type.h"
#include "shim/mpi/buffer.h"

extern const struct fix view_indexed_subarrays;

/* ROMIO lists a bound that was set as a block of no length. */
static bool sets_bounds(struct type_contents *contents)
{
    return contents->combiner == MPI_COMBINER_RESIZED ||
           contents->combiner == MPI_COMBINER_SUBARRAY || contents->combiner == MPI_COMBINER_DARRAY;
}

static bool has_zero(const mpi_count *numbers, mpi_count count)
{
    for (mpi_count i = 0; i < count; i++)
        if (numbers[i] == 0)
            return true;
    return false;
}

/* ROMIO lists a derived member once before it looks at how often it is wanted. */
static bool has_unused_member(struct type_contents *contents)
{
    const mpi_count count = *type_contents_counts(contents, 1);
    const mpi_count *lengths = type_contents_counts(contents, count);
    for (mpi_count i = 0; i < count; i++)
        if (lengths[i] == 0 && !type_is_predefined(mpi_type_load(contents->types, (size_t)i)))
            return true;
    return false;
}

/* ROMIO takes a member without gaps to begin at 0, unless it begins later. */
static bool has_early_member(const struct type_contents *contents)
{
    mpi_count first = 0, length;
    for (size_t i = 0; i < contents->type_count && first >= 0; i++)
        mpi_Type_get_true_extent_x(mpi_type_load(contents->types, i), &first, &length);
    return first < 0;
}

/* Older copies of ROMIO count the blocks of a nested type apart from listing them, and miscount. */
static bool is_miscounted(const struct type_contents *contents)
{
    const struct library *library = library_of(API_MPI);
    const bool is_old = library_is(library, LIBRARY_OPEN_MPI) ? library->version < VERSION(4, 1, 2)
                                                              : library->is_vendors;
    if (!is_old || contents->combiner == MPI_COMBINER_DUP ||
        contents->combiner == MPI_COMBINER_RESIZED)
        return false;
    for (size_t i = 0; i < contents->type_count; i++)
        if (!type_is_predefined(mpi_type_load(contents->types, i)))
            return true;
    return false;
}

static bool is_misread(struct type_contents *contents)
{
    const int combiner = contents->combiner;
    if (has_early_member(contents) || is_miscounted(contents))
        return true;
    if (combiner == MPI_COMBINER_STRUCT)
        return has_unused_member(contents);
    if (combiner == MPI_COMBINER_RESIZED)
        return *type_contents_addresses(contents, 1) != 0;
    mpi_type part = contents->type_count ? mpi_type_load(contents->types, 0) : NULL;
    if (!part || type_is_predefined(part))
        return false;
    if (combiner == MPI_COMBINER_SUBARRAY || combiner == MPI_COMBINER_DARRAY) {
        mpi_count lb, extent;
        mpi_Type_get_extent_x(part, &lb, &extent);
        return lb != 0;
    }
    if (combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_HINDEXED) {
        const mpi_count count = *type_contents_counts(contents, 1);
        return count == 0 || has_zero(type_contents_counts(contents, count), count) ||
               block_bytes(1, part) == 0 || type_has_constructor(part, sets_bounds);
    }
    if (combiner == MPI_COMBINER_VECTOR || combiner == MPI_COMBINER_HVECTOR ||
        combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK)
        return has_zero(type_contents_counts(contents, 2), 2);
    return combiner == MPI_COMBINER_CONTIGUOUS && *type_contents_counts(contents, 1) == 0;
}

static const struct flattening flattening = {&view_indexed_subarrays, FLAT_BUFFER_TYPES,
                                             .is_misread = is_misread};

DEFINE_FLATTEN_HOOKS(flattening)

const struct fix view_indexed_subarrays = {
    .id = "view-indexed-subarrays",
    .summary = "ROMIO misplaces data if a view or a buffer has an indexed type of subarrays",
    .cause = "ROMIO makes its own list of a datatype's blocks. The list is wrong for an indexed "
             "type of subarrays or resized types, for a resized type or a subarray's item whose "
             "lower bound is not 0, for a member that begins below 0, and for an empty block of a "
             "derived type. Intel MPI, and Open MPI before 4.1.2, also miscount the blocks of "
             "nested types.",
    .repair = "ROMIO gets a datatype with the same type map, built as a plain list of blocks.",
    .limits = "MPI_File_get_view returns that datatype. Open MPI is affected only where it uses "
              "ROMIO, and not ompio.",
    .calls = "MPI_File_set_view MPI_File_read* MPI_File_write*",
    .upstream = "https://github.com/pmodels/mpich/issues/7169",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0), .fixed_in = VERSION(4, 1, 0)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}, RANGE_INTEL_MPI),
    .hooks = FLATTEN_HOOKS,
};
