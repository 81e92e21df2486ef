#include "patches/persistent/support/send_anew.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/mpi/buffer.h"

extern const struct fix bsend_init_restart;

/* A message that fits into one fragment of every transport never goes into the attached buffer. */
static mpi_count always_eager(void)
{
    enum { LEAST_DEFAULT = 1024, HEADER = 256 };
    static const char names[][24] = {"btl_self_eager_limit",   "btl_vader_eager_limit",
                                     "btl_sm_eager_limit",     "btl_tcp_eager_limit",
                                     "btl_openib_eager_limit", "btl_ofi_eager_limit"};
    size_t least = LEAST_DEFAULT;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const size_t *limit = open_mpi_parameter(names[i]);
        if (limit && *limit > HEADER && *limit < least)
            least = *limit;
    }
    return (mpi_count)least - HEADER;
}

static mpi_count safe_bytes;

static const char *read_limits(void)
{
    safe_bytes = always_eager();
    return NULL;
}

static int start_buffered(const struct point_to_point_call *call, mpi_request *send)
{
    return mpi_Ibsend(call->sendbuf, (int)call->sendcount, call->sendtype, call->dest,
                      call->sendtag, call->comm, send);
}

static int track(struct point_to_point_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && call->dest != MPI_PROC_NULL && fits_int(call->sendcount) &&
        block_bytes(call->sendcount, call->sendtype) > safe_bytes &&
        fix_engage(&bsend_init_restart) && !send_anew(call, start_buffered))
        fix_give_up(&bsend_init_restart, "there is no memory");
    return error;
}

const struct fix bsend_init_restart = {
    .id = "bsend-init-restart",
    .summary = "A request from MPI_Bsend_init sends its first message again at each later start",
    .cause = "Open MPI copies a message that is too long for one fragment into the attached "
             "buffer. The request then goes on reading from that copy.",
    .repair = "Each start of such a request becomes an MPI_Ibsend. Waits and tests are watched "
              "only after the program has made one.",
    .calls = "MPI_Bsend_init",
    .upstream = "https://github.com/open-mpi/ompi/issues/12797",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 11)}),
    .needs = NEEDS(NEED_OPEN_MPI),
    .after_start = read_limits,
    .hooks = HOOKS(ON_FORMS(Bsend, PERSISTENT, track)),
};
