#include "checks/one_sided/window.h"

#include "shim/catalogue/check.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

const struct rule window_null = {"window-null", "a null window"};
const struct rule window_size = {"window-size",
                                 "a window with a negative size, or a unit that is not positive"};

static void forget(struct record *record)
{
    struct window *const window = (struct window *)record;
    free(window->parts);
    free((void *)window->targets);
}

static const struct record_type window_type = {KIND_WINDOW, sizeof(struct window), .free = forget};

struct window *window_of(const struct symbol *symbol, mpi_win handle)
{
    if (!handle || handle == MPI_WIN_NULL)
        FINDING(&window_null, .call = symbol->name, .argument = "win",
                .value = handle ? "MPI_WIN_NULL" : "NULL", .expected = "a window");
    return (struct window *)record_find(&window_type, handle);
}

bool judge_target(const struct symbol *symbol, const struct window *window, int target)
{
    if (LIKELY(target >= 0 && target < window->size))
        return true;
    if (target != MPI_PROC_NULL)
        FINDING(&peer_out_of_range, .call = symbol->name, .argument = "the target rank",
                .value = rank_phrase(target).text,
                .expected = PHRASE("0 to %d or MPI_PROC_NULL", window->size - 1));
    return false;
}

static void judge_shape(const struct subject *subject, const struct window_make_call *call)
{
    if (call->size < 0)
        misuse(subject, &window_size, "size", PHRASE("%" PRId64, call->size), "0 or more");
    if (call->disp_unit <= 0)
        misuse(subject, &window_size, "disp_unit", PHRASE("%" PRId64, call->disp_unit),
               "1 or more");
    if (call->symbol->function != CALL_Win_create)
        judge_pointer(call->symbol, "baseptr", call->base, "a pointer");
}

/* Collective. */
static struct window_part *gather_parts(mpi_comm comm, struct window_part own)
{
    struct window_part *parts = calloc((size_t)comm_size(comm), sizeof *parts);
    const int has_room = parts != NULL;
    int all_have_room = 0;
    mpi_Allreduce(&has_room, &all_have_room, 1, MPI_INT, MPI_LAND, comm);
    if (all_have_room &&
        mpi_Allgather(&own, 2, MPI_INT64_T, parts, 2, MPI_INT64_T, comm) == MPI_SUCCESS)
        return parts;
    free(parts);
    return NULL;
}

static int watch_make(struct window_make_call *call, const struct step *next)
{
    const struct window_part own = {call->size, call->disp_unit};
    const bool is_dynamic = call->symbol->function == CALL_Win_create_dynamic;
    mpi_comm comm = call->comm;
    struct subject subject;
    struct comm_facts spare;
    if (subject_of(&subject, call->symbol, comm, &spare) && !is_dynamic)
        judge_shape(&subject, call);
    judge_pointer(call->symbol, "win", call->handle, "a window");
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || !subject.facts || !call->handle)
        return error;

    const int host_errno = errno;
    struct window window = {.size = subject.facts->size};
    window.targets = calloc((size_t)window.size, sizeof *window.targets);
    if (settings()->check == CHECK_COLLECTIVE && !is_dynamic && !comm_has_outsiders(comm))
        window.parts = gather_parts(comm, own);
    if (!window.targets || !record_add(&window_type, mpi_win_load(call->handle, 0), &window.record))
        forget(&window.record);
    errno = host_errno;
    return error;
}

const struct check window_check = {
    .api = API_MPI,
    .hooks = HOOKS(ON_FAMILY(window_make, watch_make)),
};
