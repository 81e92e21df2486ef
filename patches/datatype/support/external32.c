#include "patches/datatype/support/external32.h"

#include "shim/mpi/communicator.h"

#include <float.h>
#include <limits.h>

#if LDBL_MANT_DIG == 113
typedef long double binary128;
#else
typedef __float128 binary128;
#endif

/* An element is one scalar, or two if it is complex. */
struct format {
    enum external_kind kind;
    size_t native, external; /* the size of a scalar */
    bool is_signed;          /* matters only where those differ */
};

static struct format format_of(mpi_type element, mpi_count element_size)
{
    const size_t size = (size_t)element_size;
    if (element == MPI_LONG || element == MPI_UNSIGNED_LONG)
        return (struct format){EXTERNAL_LONG, size, 4, element == MPI_LONG};
    if (element == MPI_WCHAR)
        return (struct format){EXTERNAL_WCHAR, size, 2, false};
    if (element == MPI_LONG_DOUBLE || element == MPI_C_LONG_DOUBLE_COMPLEX ||
        element == MPI_CXX_LONG_DOUBLE_COMPLEX)
        return (struct format){EXTERNAL_LONG_DOUBLE, sizeof(long double), sizeof(binary128), false};
    if (size <= 4)
        return (struct format){element == MPI_FLOAT || element == MPI_REAL || element == MPI_REAL4
                                   ? EXTERNAL_WIDE
                                   : EXTERNAL_NARROW,
                               size, size, false};
    if (element == MPI_C_FLOAT_COMPLEX || element == MPI_C_DOUBLE_COMPLEX ||
        element == MPI_CXX_FLOAT_COMPLEX || element == MPI_CXX_DOUBLE_COMPLEX ||
        element == MPI_COMPLEX8 || element == MPI_COMPLEX16 || element == MPI_COMPLEX32)
        return (struct format){EXTERNAL_WIDE, size / 2, size / 2, false};
    if (element == MPI_COMPLEX || element == MPI_DOUBLE_COMPLEX ||
        (element != MPI_DOUBLE && type_combiner(element) == MPI_COMBINER_F90_COMPLEX))
        return (struct format){EXTERNAL_FORTRAN_COMPLEX, size / 2, size / 2, false};
    return (struct format){EXTERNAL_WIDE, size, size, false};
}

static void reverse(unsigned char *to, const unsigned char *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = from[size - 1 - i];
}

/* This machine is little-endian, so an integer is narrowed by taking its first bytes. */
static void encode(unsigned char *packed, const unsigned char *native, const struct format *format)
{
    binary128 wide;
    if (format->kind == EXTERNAL_LONG_DOUBLE) {
        long double value;
        memcpy(&value, native, sizeof value);
        wide = value;
        native = (const unsigned char *)&wide;
    }
    reverse(packed, native, format->external);
}

static void decode(unsigned char *native, const unsigned char *packed, const struct format *format)
{
    if (format->kind == EXTERNAL_LONG_DOUBLE) {
        binary128 wide;
        reverse((unsigned char *)&wide, packed, sizeof wide);
        const long double value = (long double)wide;
        memcpy(native, &value, sizeof value);
        return;
    }
    reverse(native, packed, format->external);
    if (format->native > format->external)
        memset(native + format->external, format->is_signed && packed[0] > SCHAR_MAX ? -1 : 0,
               format->native - format->external);
}

struct conversion {
    const struct external_call *call;
    const struct step *next;
    unsigned kinds;
    mpi_aint position;
    int error;
};

/* MPI 4.0 moved the errors that have no communicator from MPI_COMM_WORLD to MPI_COMM_SELF. */
static int raise_error(int error)
{
    const struct library *library = library_of(API_MPI);
    const unsigned moved_in =
        library_is(library, LIBRARY_OPEN_MPI) ? VERSION(5, 0, 0) : VERSION(4, 2, 0);
    if (!world_exists())
        return error;
    return comm_raise(library->version < moved_in ? MPI_COMM_WORLD : MPI_COMM_SELF, error);
}

static int convert(struct conversion *conversion, const struct typemap_run *run,
                   struct format format)
{
    const struct external_call *call = conversion->call;
    const size_t scalars = (size_t)(run->count * run->element_size) / format.native;
    const mpi_aint start = conversion->position;
    conversion->position += (mpi_aint)(scalars * format.external);
    if (call->symbol->function == CALL_Pack_external_size)
        return MPI_SUCCESS;
    if (conversion->position > call->size)
        return raise_error(MPI_ERR_TRUNCATE);

    if (call->symbol->function == CALL_Pack_external) {
        const unsigned char *native =
            (const void *)((uintptr_t)call->inbuf + (uintptr_t)run->offset);
        unsigned char *packed = (unsigned char *)call->outbuf + start;
        for (size_t i = 0; i < scalars; i++)
            encode(packed + i * format.external, native + i * format.native, &format);
    } else {
        unsigned char *native = (void *)((uintptr_t)call->outbuf + (uintptr_t)run->offset);
        const unsigned char *packed = (const unsigned char *)call->inbuf + start;
        for (size_t i = 0; i < scalars; i++)
            decode(native + i * format.native, packed + i * format.external, &format);
    }
    return MPI_SUCCESS;
}

static int leave_to_library(struct conversion *conversion, const struct typemap_run *run)
{
    int error = MPI_SUCCESS;
    for (mpi_count done = 0; done < run->count && error == MPI_SUCCESS; done += INT_MAX) {
        const uintptr_t offset = (uintptr_t)(run->offset + done * run->element_size);
        mpi_aint needed = 0;
        struct external_call part = *conversion->call;
        part.datatype = run->element;
        part.count = run->count - done < INT_MAX ? run->count - done : INT_MAX;
        part.position = &conversion->position;
        part.needed = &needed;
        if (part.symbol->function == CALL_Pack_external)
            part.inbuf = (const void *)((uintptr_t)part.inbuf + offset);
        else
            part.outbuf = (void *)((uintptr_t)part.outbuf + offset);
        error = pass_on(&part, conversion->next);
        conversion->position += needed;
    }
    return error;
}

static bool serve_run(const struct typemap_run *run, void *context)
{
    struct conversion *conversion = context;
    const struct format format = format_of(run->element, run->element_size);
    conversion->error = format.kind & conversion->kinds ? convert(conversion, run, format)
                                                        : leave_to_library(conversion, run);
    return conversion->error == MPI_SUCCESS;
}

bool external32_confuses_mpich(const struct typemap *map)
{
    return library_is(library_of(API_MPI), LIBRARY_MPICH) &&
           (map->element == MPI_DATATYPE_NULL || map->has_pair);
}

int external32_serve(const struct external_call *call, const struct step *next,
                     const struct typemap *map, unsigned kinds)
{
    kinds |= external32_confuses_mpich(map) ? EXTERNAL_ANY : EXTERNAL_SAME_SIZE;
    const bool sizes = call->symbol->function == CALL_Pack_external_size;
    struct conversion conversion = {call, next, kinds, sizes ? 0 : *call->position, MPI_SUCCESS};
    if (!typemap_walk(map, sizes ? 1 : call->count, serve_run, &conversion))
        return conversion.error;
    if (sizes)
        *call->needed = conversion.position * call->count;
    else
        *call->position = conversion.position;
    return MPI_SUCCESS;
}

/* ROMIO converts into a buffer of the type's layout, for which it allots the true extent of each
 * item. Where that is too little, converting for it would turn an assertion into an overflow. */
static bool overflows_romio(const struct external_call *call)
{
    mpi_count lower_bound, extent, first, span;
    if (call->datatype == MPI_DATATYPE_NULL ||
        !object_holds(&library_of(API_MPI)->object, (uintptr_t)call->caller))
        return false;
    mpi_Type_get_extent_x(call->datatype, &lower_bound, &extent);
    mpi_Type_get_true_extent_x(call->datatype, &first, &span);
    return first != 0 || (call->count > 1 && (extent > span || extent < 0));
}

struct typemap *external32_map(const struct external_call *call)
{
    const void *packed = call->symbol->function == CALL_Pack_external ? call->outbuf : call->inbuf;
    const bool has_places =
        call->symbol->function == CALL_Pack_external_size
            ? call->needed != NULL
            : call->position && *call->position >= 0 && (packed || !call->count);
    return has_places && call->count >= 0 && call->datarep &&
                   strcmp(call->datarep, "external32") == 0 && !overflows_romio(call)
               ? typemap_read(call->datatype)
               : NULL;
}

static bool is_of_other_kind(const struct typemap_run *run, void *kinds)
{
    return !(format_of(run->element, run->element_size).kind & *(const unsigned *)kinds);
}

static bool holds(const struct typemap *map, unsigned kinds)
{
    if (map->element != MPI_DATATYPE_NULL)
        return format_of(map->element, map->size / map->elements).kind & kinds;
    return !typemap_walk(map, 1, is_of_other_kind, &kinds);
}

int external32_mend(struct external_call *call, const struct step *next, const struct fix *fix,
                    unsigned kinds)
{
    struct typemap *map = external32_map(call);
    const int error = map && holds(map, kinds) && fix_engage(fix)
                          ? external32_serve(call, next, map, kinds)
                          : pass_on(call, next);
    typemap_free(map);
    return error;
}
