#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"

#include <stdatomic.h>
#include <sys/param.h>

extern const struct fix bsend_overhead;

enum { PROMISED_OVERHEAD = 96, HEADER = 88, ALIGNMENT = 16, SMALLEST_BLOCK = 8 };

/* What would be left of the attached buffer if no message had gone yet. */
static _Atomic(mpi_count) promised_room, true_room;

static int note_room(struct attached_buffer_call *call, const struct step *next)
{
    promised_room = true_room = call->size;
    return pass_on(call, next);
}

static int watch(struct point_to_point_call *call, const struct step *next)
{
    if (call->dest == MPI_PROC_NULL || promised_room <= 0)
        return pass_on(call, next);
    const mpi_count bytes = block_bytes(call->sendcount, call->sendtype);
    promised_room -= PROMISED_OVERHEAD + bytes;
    if (promised_room >= 0 && true_room < HEADER + MAX(bytes, SMALLEST_BLOCK))
        fix_engage(&bsend_overhead);
    true_room -= HEADER + (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return pass_on(call, next);
}

const struct fix bsend_overhead = {
    .id = "bsend-overhead",
    .summary = "A buffered send finds no room in a buffer that is just large enough",
    .cause = "MPICH rounds each message up to 16 bytes, and MPI_BSEND_OVERHEAD covers only 8.",
    .repair = "None. The buffer is the program's, and its use is not known when it is attached. "
              "Attach 8 bytes more for each message.",
    .limits = "The warning also comes if earlier messages have left the buffer. It comes only "
              "until the buffer has been filled once.",
    .calls = "MPI_Bsend",
    .harm = HARM_ERROR,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 4, 0)}),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON(Buffer_attach, note_room), ON(Bsend, watch)),
};
