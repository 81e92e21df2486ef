#include "patches/io/support/flat_type.h"

extern const struct fix view_large_count_type;

static bool is_large(struct type_contents *contents)
{
    return contents->large;
}

static const struct flattening flattening = {&view_large_count_type, FLAT_BUFFER_TYPES,
                                             .is_misread = is_large};

DEFINE_FLATTEN_HOOKS(flattening)

const struct fix view_large_count_type = {
    .id = "view-large-count-type",
    .summary =
        "File I/O fails with a datatype from a large-count constructor, as mpi4py 4 makes them",
    .cause = "ROMIO reads datatypes with MPI_Type_get_envelope, which refuses those of the _c "
             "constructors.",
    .repair = "ROMIO gets a datatype with the same type map, built as a plain list of blocks.",
    .limits = "MPI_File_get_view returns that datatype.",
    .calls = "MPI_File_set_view MPI_File_read* MPI_File_write*",
    .upstream = "https://github.com/pmodels/mpich/issues/6121",
    .harm = HARM_ERROR,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 0)}),
    .hooks = FLATTEN_HOOKS,
};
