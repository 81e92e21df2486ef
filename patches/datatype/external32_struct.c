#include "patches/datatype/support/external32.h"
#include "patches/io/support/flat_struct.h"

extern const struct fix external32_struct;

static int convert_members(struct external_call *call, const struct step *next)
{
    const struct library *library = library_of(API_MPI);
    const bool takes_all = !library_is(library, LIBRARY_MPICH) || library->is_vendors;
    struct typemap *map = external32_map(call);
    /* Open MPI copies single bytes without converting them, also from a GPU. */
    const bool meets_fault =
        map && map->part_count > 0 &&
        (external32_confuses_mpich(map) || (takes_all && map->size > map->elements));
    if (map && !meets_fault && !takes_all && call->count > 0 &&
        call->symbol->function != CALL_Pack_external_size)
        flatten_struct(&call->datatype, &external32_struct);
    const int error = meets_fault && fix_engage(&external32_struct)
                          ? external32_serve(call, next, map, 0)
                          : pass_on(call, next);
    typemap_free(map);
    return error;
}

const struct fix external32_struct = {
    .id = "external32-struct",
    .summary = "MPI_Pack_external gives wrong bytes, or crashes, for a struct or a pair type",
    .cause = "MPICH converts a whole datatype as if it had one basic type, and knows no size for "
             "the pair types. It also miscounts the blocks of a struct whose members touch. Open "
             "MPI up to 4.0.1 treats neighbouring members as bytes. From 4.0.2 it converts only "
             "one element of each block. Intel MPI does not convert some "
             "nested types at all.",
    .repair = "Such types are converted member by member. On Open MPI and a vendor's MPI, all "
              "derived types are. "
              "On MPICH, a struct of one basic type is replaced by a plain list of its blocks. "
              "This also mends ROMIO's files in external32.",
    .limits = "Files are not mended if the type has padding at either end, or if they are written "
              "through ompio. As in the libraries themselves, the buffers must be in host memory.",
    .calls = "MPI_Pack_external MPI_Unpack_external MPI_Pack_external_size",
    .upstream = "https://github.com/open-mpi/ompi/issues/7851",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0), .fixed_in = VERSION(4, 0, 6)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 1)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .needs = NEEDS(NEED_ROMIOS_CALLS),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_EXTERNAL32(convert_members)),
};
