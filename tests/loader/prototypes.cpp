/* Our prototypes against a library's own header. prototypes.bats writes "ours.h" from the generated
 * ones: a typedef for each function that the header has, and SAME(function, typedef). */
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#ifdef WITH_SHMEM
#include <shmem.h>
using shmem_context = shmem_ctx_t;
#endif

using any_fn = void (*)();
using mpi_aint = MPI_Aint;
using mpi_comm = MPI_Comm;
using mpi_count = MPI_Count;
using mpi_errhandler = MPI_Errhandler;
using mpi_file = MPI_File;
using mpi_group = MPI_Group;
using mpi_info = MPI_Info;
using mpi_message = MPI_Message;
using mpi_offset = MPI_Offset;
using mpi_op = MPI_Op;
using mpi_request = MPI_Request;
using mpi_status = MPI_Status;
using mpi_type = MPI_Datatype;
using mpi_win = MPI_Win;
#if MPICH_NUMVERSION >= 40100000
using mpi_block = MPIX_Iov;
#endif
#ifdef MPI_SESSION_NULL
using mpi_session = MPI_Session;
#endif

/* Alike but for qualifiers and the name of an integer type. Our void and any_fn stand for any
 * target. */
template <class Theirs, class Ours> constexpr bool alike()
{
    using A = std::remove_cv_t<Theirs>;
    using B = std::remove_cv_t<Ours>;
    if constexpr (std::is_same_v<B, any_fn>)
        return std::is_function_v<std::remove_pointer_t<A>>;
    else if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B>)
        return std::is_void_v<std::remove_pointer_t<A>> ||
               std::is_void_v<std::remove_pointer_t<B>> ||
               alike<std::remove_pointer_t<A>, std::remove_pointer_t<B>>();
    else if constexpr (std::is_integral_v<A> && std::is_integral_v<B>)
        return sizeof(A) == sizeof(B) && std::is_signed_v<A> == std::is_signed_v<B>;
    else
        return std::is_same_v<A, B>;
}

template <class R, class... A, class S, class... B> constexpr bool same(R (*)(A...), S (*)(B...))
{
    if constexpr (sizeof...(A) == sizeof...(B))
        return alike<R, S>() && (alike<A, B>() && ...);
    return false;
}

#define SAME(theirs, ours) \
    static_assert(same(decltype (&theirs)(nullptr), (ours *)nullptr), #theirs);

#include "ours.h"
