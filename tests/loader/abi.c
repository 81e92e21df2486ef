/* Our ABI table against a library's own header. */
#include "in_place.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#if defined(OPEN_MPI)
#define OURS(open_mpi, mpich, standard) (open_mpi)
#elif defined(MPI_ABI_VERSION)
#define OURS(open_mpi, mpich, standard) (standard)
#else
#define OURS(open_mpi, mpich, standard) (int)(mpich)
#endif

static int wrong;

static void compare(const char *name, intptr_t theirs, intptr_t ours)
{
    if (theirs != ours)
        wrong = printf("%s is %#lx in the header, and %#lx in our table\n", name, theirs, ours);
}

int main(void)
{
#define NUMBER(name, ...) compare(#name, name, OURS(__VA_ARGS__));
#define ADDRESS(type, name, ...) compare(#name, (intptr_t)(name), OURS(__VA_ARGS__));
#define HANDLE(type, name, global, mpich, standard) \
    compare(#name, (intptr_t)(name), OURS((intptr_t)dlsym(RTLD_DEFAULT, #global), mpich, standard));
#include "../../shim/libraries/abi/mpi_constants.def"

    compare("the size of MPI_Status", sizeof(MPI_Status), OURS(24, 20, 32));
    compare("the place of MPI_SOURCE", offsetof(MPI_Status, MPI_SOURCE), OURS(0, 8, 0));
    compare("the place of MPI_TAG", offsetof(MPI_Status, MPI_TAG), OURS(4, 12, 4));
    compare("the place of MPI_ERROR", offsetof(MPI_Status, MPI_ERROR), OURS(8, 16, 8));
    compare("the size of a handle", sizeof(MPI_Comm), OURS(8, 4, 8));
    compare("the size of MPI_File", sizeof(MPI_File), 8);
    return verdict(wrong);
}
