/* Which ABI the library has, and its constants. */
#include "shim/libraries/abi/mpi.h"

#include "shim/libraries/library.h"
#include "shim/loader/dynamic.h"

struct mpi_layout mpi_layout;
struct handle_range mpi_built_in[2];
int *MPI_UNWEIGHTED, *MPI_WEIGHTS_EMPTY;

#define NUMBER(name, ...) int name;
#define HANDLE(type, name, ...) type name;
#define ADDRESS(type, name, ...) type name;
#include "shim/libraries/abi/mpi_constants.def"
#undef NUMBER
#undef HANDLE
#undef ADDRESS

static intptr_t by_abi(intptr_t open_mpi, intptr_t mpich, intptr_t standard)
{
    const intptr_t values[] = {
        [ABI_OPEN_MPI] = open_mpi, [ABI_MPICH] = mpich, [ABI_STANDARD] = standard};
    return values[mpi_layout.abi];
}

static intptr_t handle(const struct library *library, const char *global, uint32_t mpich,
                       intptr_t standard)
{
    if (mpi_layout.abi != ABI_OPEN_MPI)
        return by_abi(0, (int32_t)mpich, standard);
    const void *address = library_variable(library, global);
    return (intptr_t)(address ? address : library_variable(library, "ompi_mpi_datatype_null"));
}

/* MPICH keeps these two in variables. */
static int *weights(const struct library *library, const char *name, intptr_t open_mpi,
                    intptr_t standard)
{
    int *const *variable = mpi_layout.abi == ABI_MPICH ? library_variable(library, name) : NULL;
    return variable ? *variable : (int *)by_abi(open_mpi, 0, standard);
}

static void widen(struct handle_range *range, uintptr_t handle)
{
    const uintptr_t end = range->start + range->size;
    if (!range->size || handle < range->start)
        range->start = handle;
    range->size = (handle >= end ? handle + 1 : end) - range->start;
}

/* The linker puts an executable's copies of the library's globals side by side. The rest of the
 * executable does not count, since it may hold the program's own heap. */
static struct handle_range copies_in_executable(void)
{
    struct handle_range range = {0};
    struct object program = {0};
    object_in_order(0, &program);
#define NUMBER(...)
#define ADDRESS(...)
#define HANDLE(type, name, ...) (uintptr_t)(name),
    const uintptr_t handles[] = {
#include "shim/libraries/abi/mpi_constants.def"
    };
#undef NUMBER
#undef HANDLE
#undef ADDRESS
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (object_holds(&program, handles[i]))
            widen(&range, handles[i]);
    return range;
}

/* MPICH's have 01 as their top bits, the standard ABI's are small numbers, and Open MPI's are the
 * addresses of globals. */
static void find_built_in_handles(const struct library *library)
{
    const struct handle_range ranges[][COUNT_OF(mpi_built_in)] = {
        [ABI_OPEN_MPI] = {copies_in_executable(), {library->object.start, library->object.size}},
        [ABI_MPICH] = {{1 << 30, 1 << 30}},
        [ABI_STANDARD] = {{0, 4096}}};
    memcpy(mpi_built_in, ranges[mpi_layout.abi], sizeof mpi_built_in);
}

bool mpi_layout_of(const struct object *object, struct mpi_layout *layout)
{
    static const char standard_name[] = "libmpi_abi.so";
    if (strncmp(object_file_name(object), standard_name, strlen(standard_name)) == 0)
        *layout = (struct mpi_layout){ABI_STANDARD, .status_size = 32};
    else if (object_export(object, "ompi_mpi_comm_world"))
        *layout = (struct mpi_layout){ABI_OPEN_MPI, .status_size = 24};
    else if (object_export(object, "MPIR_Dup_fn"))
        *layout = (struct mpi_layout){ABI_MPICH, .handle_shift = 32, .status_size = 20,
                                      .status_source = 2};
    else
        return false;
    return true;
}

bool mpi_abi_load(const struct library *library)
{
    if (!mpi_layout_of(&library->object, &mpi_layout))
        return false;

#define NUMBER(name, open_mpi, mpich, standard) name = (int)by_abi(open_mpi, mpich, standard);
#define HANDLE(type, name, global, mpich, standard) \
    name = (type)handle(library, #global, mpich, standard);
#define ADDRESS(type, name, open_mpi, mpich, standard) \
    name = (type)by_abi(open_mpi, mpich, standard);
#include "shim/libraries/abi/mpi_constants.def"

    find_built_in_handles(library);
    MPI_UNWEIGHTED = weights(library, "MPI_UNWEIGHTED", 2, 10);
    MPI_WEIGHTS_EMPTY = weights(library, "MPI_WEIGHTS_EMPTY", 3, 11);
    return true;
}
