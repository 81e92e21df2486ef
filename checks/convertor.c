/* Rules for Open MPI's convertor. Its callers are mostly the library's own transports, so that a
 * finding's call site is the MPI call in which the fragment arrived. */
#include "calls/opal.h"
#include "checks/findings/finding.h"
#include "checks/lifetimes/truncation.h"
#include "shim/catalogue/check.h"
#include "shim/libraries/library.h"

const struct rule unpack_past_end = {
    "unpack-past-end", "Open MPI's convertor is given more bytes than the receive has room for"};
const struct rule unpack_not_receiving = {
    "unpack-not-receiving", "an unpack on an Open MPI convertor that was not prepared to receive"};

static bool layout_is_known;

static void learn_layout(void)
{
    struct opal_layout layout;
    layout_is_known = opal_layout_probe(&layout, library_of(API_OPAL)) == NULL;
}

/* coll/sm offers a whole shared segment, however little of it is the message. It is the one caller
 * whose iovec count is a global, by which it is known when it is built into libmpi too. */
static bool is_from_shared_segment(const struct convertor_call *call)
{
    struct object holder;
    return object_at((uintptr_t)call->iov_count, &holder) && holder.order > 0;
}

/* A rank's copy to itself may offer its whole staging buffer, with the true length in `bytes`. */
static bool says_that_it_fits(const struct convertor_call *call, size_t room)
{
    return *call->bytes > 0 && *call->bytes <= room;
}

/* Its transports truncate a long message, which message-truncated reports with the receive. */
static bool is_from_transport(const struct convertor_call *call)
{
    struct object caller;
    const struct library *mpi = library_of(API_MPI);
    return mpi && object_at((uintptr_t)call->caller, &caller) &&
           (caller.start == mpi->object.start ||
            strncmp(object_file_name(&caller), "mca_pml_", strlen("mca_pml_")) == 0);
}

static void check_room(const struct convertor_call *call)
{
    const struct opal_convertor *const convertor = call->convertor;
    const size_t size = convertor->local_size;
    const size_t position = convertor->position < size ? convertor->position : size;
    size_t offered = 0;

    for (uint32_t i = 0; i < *call->iov_count; i++)
        offered += call->iov[i].iov_len;
    if (LIKELY(offered <= size - position) || says_that_it_fits(call, size - position) ||
        is_from_shared_segment(call))
        return;
    if (is_from_transport(call)) {
        truncation_note_overrun();
        return;
    }
    FINDING(&unpack_past_end, .call = call->symbol->name, .argument = "iov",
            .value = PHRASE("%zu bytes at offset %zu", offered, position),
            .expected =
                PHRASE("at most %zu, since the receive ends at %zu", size - position, size));
}

static int check_unpack(struct convertor_call *call, const struct step *next)
{
    if (!layout_is_known)
        return pass_on(call, next);

    const uint32_t flags = call->convertor->flags;
    if (!(flags & OPAL_RECEIVES))
        FINDING(&unpack_not_receiving, .call = call->symbol->name, .argument = "convertor",
                .value = flags & OPAL_SENDS ? "prepared to send" : "not prepared",
                .expected = "one from opal_convertor_prepare_for_recv");
    else if (flags & OPAL_HOMOGENEOUS) /* otherwise the sender's sizes count, not ours */
        check_room(call);
    return pass_on(call, next);
}

const struct check convertor_check = {
    .api = API_OPAL,
    .after_start = learn_layout,
    .hooks = HOOKS(ON_FORMS(opal_convertor_unpack, ANY_FORM | INNER_CALLS, check_unpack)),
};
