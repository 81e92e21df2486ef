/* The library moves only whole elements, and takes any offset for the start of one. So its own pack
 * function can tell us where elements begin, and it is the only one to touch the program's buffer.
 */
#include "calls/ucp.h"
#include "shim/catalogue/fix.h"

#include <stdatomic.h>
#include <stdlib.h>

extern const struct fix ucx_split_element;

enum { LONGEST_ELEMENT = 64, PIECE = 4096, STARTS_KEPT = 16 };

static _Atomic(const struct ucp_packing *) original;

struct receive {
    void *state; /* the library's */
    size_t count;
    size_t starts[STARTS_KEPT]; /* of elements, near the ends of the latest fragments */
    unsigned newest;
};

/* A receive's state is marked by an odd address. That of a send is the library's own. */
static struct receive *receive_of(void *state)
{
    return (uintptr_t)state & 1 ? (struct receive *)((char *)state - 1) : NULL;
}

static void *start_unpack(void *context, void *buffer, size_t count)
{
    void *const state = original->start_unpack(context, buffer, count);
    struct receive *const receive = malloc(sizeof *receive);
    if (!receive) {
        fix_give_up(&ucx_split_element, "there is no memory");
        return state;
    }
    *receive = (struct receive){.state = state, .count = count};
    return (char *)receive + 1;
}

static size_t packed_size(void *state)
{
    const struct receive *receive = receive_of(state);
    return original->packed_size(receive ? receive->state : state);
}

static void finish(void *state)
{
    struct receive *const receive = receive_of(state);
    original->finish(receive ? receive->state : state);
    free(receive);
}

static void note_start(struct receive *receive, size_t offset)
{
    receive->newest = (receive->newest + 1) % STARTS_KEPT;
    receive->starts[receive->newest] = offset;
}

static size_t start_before(const struct receive *receive, size_t offset)
{
    const size_t item = receive->count ? original->packed_size(receive->state) / receive->count : 0;
    size_t best = item ? offset - offset % item : 0;
    for (size_t i = 0; i < STARTS_KEPT; i++)
        if (receive->starts[i] <= offset && receive->starts[i] > best)
            best = receive->starts[i];
    return best;
}

/* Pack from the start of an element: whole ones up to `end`, or else the one that reaches past it.
 */
static size_t pack_towards(const struct receive *receive, size_t start, size_t end, char *piece)
{
    size_t most = end - start < PIECE ? end - start : PIECE;
    size_t length = original->pack(receive->state, start, piece, most);
    while (length == 0 && ++most <= LONGEST_ELEMENT)
        length = original->pack(receive->state, start, piece, most);
    return length;
}

/* The elements that the fragment touches are packed, changed and unpacked again. Those before it
 * are packed only to find where they end. */
static int8_t merge(struct receive *receive, size_t offset, const char *fragment, size_t length)
{
    const size_t end = offset + length;
    char piece[PIECE];
    size_t at = start_before(receive, offset), last = at;
    for (size_t held; at < end; at += held) {
        held = pack_towards(receive, at, at < offset ? offset : end, piece);
        if (held == 0)
            return UCP_STATUS_TRUNCATED;
        last = at;
        if (at + held <= offset)
            continue;
        const size_t from = at > offset ? at : offset, to = at + held < end ? at + held : end;
        memcpy(piece + (from - at), fragment + (from - offset), to - from);
        const int8_t status = original->unpack(receive->state, at, piece, held);
        if (status != UCP_STATUS_OK)
            return status;
    }
    note_start(receive, at == end ? at : last);
    if (at != end)
        fix_engage(&ucx_split_element);
    return UCP_STATUS_OK;
}

static int8_t unpack(void *state, size_t offset, const void *fragment, size_t length)
{
    struct receive *const receive = receive_of(state);
    if (!receive)
        return original->unpack(state, offset, fragment, length);
    const bool begins_an_element =
        offset == receive->starts[receive->newest] || offset == start_before(receive, offset);
    if (!begins_an_element ||
        original->unpack(receive->state, offset, fragment, length) != UCP_STATUS_OK)
        return merge(receive, offset, fragment, length);
    note_start(receive, offset + length);
    return UCP_STATUS_OK;
}

/* MPICH gives the same functions for every datatype. False if these are others. */
static bool keep_original(const struct ucp_packing *given)
{
    const struct ucp_packing *none = NULL;
    struct ucp_packing *const copy = original ? NULL : malloc(sizeof *copy);
    if (copy) {
        *copy = *given;
        if (!atomic_compare_exchange_strong(&original, &none, copy))
            free(copy);
    }
    return original && original->unpack == given->unpack;
}

static int give_own_functions(struct ucp_datatype_call *call, const struct step *next)
{
    const struct library *mpi = library_of(API_MPI);
    if (!mpi || !call->packing || !object_holds(&mpi->object, (uintptr_t)call->packing->unpack))
        return pass_on(call, next);
    if (!keep_original(call->packing)) {
        fix_give_up(&ucx_split_element, "the library has been loaded again");
        return pass_on(call, next);
    }
    const struct ucp_packing packing = {original->start_pack, start_unpack, packed_size,
                                        original->pack,       unpack,       finish};
    struct ucp_datatype_call changed = *call;
    changed.packing = &packing;
    return pass_on(&changed, next);
}

const struct fix ucx_split_element = {
    .id = "ucx-split-element",
    .summary = "A long receive into a datatype with gaps is corrupted, or fails, when a fragment "
               "ends inside an element",
    .cause = "UCX cuts a contiguous message at any byte, and MPICH's ch4:ucx unpacks only whole "
             "elements. This affects pair types, structs and elements of more than 8 bytes.",
    .repair = "Such a fragment is merged into a packed copy of the elements that it touches, which "
              "the library then unpacks. Other fragments go to the library as before.",
    .limits = "Not mended: ch4's own shared memory, which has the same fault: see "
              "shm-split-element. Builds that do not use yaksa are seldom affected.",
    .calls = "MPI_Recv MPI_Mrecv MPI_Sendrecv* MPI_Bcast MPI_Gather* MPI_Scatter* MPI_All*",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH_CH4_UCX, .since = VERSION(3, 4, 0)}),
    .needs = NEEDS(NEED_MPICH),
    .hooks = HOOKS(ON(ucp_dt_create_generic, give_own_functions)),
};
