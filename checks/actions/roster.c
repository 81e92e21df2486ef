#include "checks/actions/roster.h"

#include "checks/actions/action.h"
#include "shim/catalogue/check.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

enum { MOST_CIRCLES = 1 << 16, LONGEST_LIST_IN_A_NAME = 40 };

static struct counted_circle {
    struct circle circle;
    uint64_t key[2];
    atomic_uint made[KIND_FILE + 1];
    UT_hash_handle hh;
} * circles;
static pthread_mutex_t circles_lock = PTHREAD_MUTEX_INITIALIZER;

static _Atomic(struct counted_circle *) whole_job, alone;

struct entry {
    struct record record;
    struct roster roster;
    mpi_comm future; /* of MPI_Comm_idup's request */
};

static void enter(void *handle, struct roster roster);

static void on_duplicated(struct record *record, mpi_status *status, bool is_final)
{
    const struct entry *entry = (const struct entry *)record;
    (void)status;
    if (is_final)
        enter(entry->future, entry->roster);
}

static const struct record_type types[] = {
    [KIND_COMM] = {KIND_COMM, sizeof(struct entry)},
    [KIND_WINDOW] = {KIND_WINDOW, sizeof(struct entry)},
    [KIND_FILE] = {KIND_FILE, sizeof(struct entry)},
    [KIND_REQUEST] = {KIND_REQUEST, sizeof(struct entry), .complete = on_duplicated},
};

static void enter(void *handle, struct roster roster)
{
    record_add(&types[roster.kind], handle, &(struct entry){.roster = roster}.record);
}

/* Takes the tables over. NULL beyond the bound. */
static struct counted_circle *circle_of(struct members local, struct members remote)
{
    const uint64_t key[] = {local.hash, remote.hash};
    struct counted_circle *known;
    pthread_mutex_lock(&circles_lock);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it reads words as bytes */
    HASH_FIND(hh, circles, key, sizeof key, known);
    if (!known && HASH_COUNT(circles) < MOST_CIRCLES && (known = calloc(1, sizeof *known))) {
        known->circle = (struct circle){local, remote};
        memcpy(known->key, key, sizeof key);
        HASH_ADD(hh, circles, key, sizeof key, known);
    } else {
        free(local.table);
        free(remote.table);
    }
    pthread_mutex_unlock(&circles_lock);
    return known;
}

static struct counted_circle *circle_of_comm(mpi_comm comm)
{
    mpi_group group;
    struct members local = {0}, remote = {0};
    if (mpi_Comm_group(comm, &group) == MPI_SUCCESS)
        local = members_of(group);
    if (comm_is_inter(comm) && mpi_Comm_remote_group(comm, &group) == MPI_SUCCESS)
        remote = members_of(group);
    return circle_of(local, remote);
}

struct roster roster_of(enum object_kind kind, const void *handle)
{
    if (kind == KIND_COMM && handle && (handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF))
        return (struct roster){(struct circle *)(handle == MPI_COMM_WORLD ? whole_job : alone),
                               kind, 0};
    const struct entry *entry = (const struct entry *)record_find(&types[kind], handle);
    return entry ? entry->roster : (struct roster){NULL, kind, 0};
}

uint64_t roster_id(const struct roster *roster)
{
    const uint64_t members =
        roster->circle ? roster->circle->local.hash + roster->circle->remote.hash : 0;
    return members * 0x9e3779b97f4a7c15U + ((uint64_t)roster->kind << 32 | roster->ordinal);
}

static struct roster_name members_name(const struct members *members)
{
    struct roster_name name;
    struct rank_list list = {0};
    rank_list_add_all(&list, members);
    if (list.is_spoilt || list.length > LONGEST_LIST_IN_A_NAME)
        snprintf(name.text, sizeof name.text, "%d ranks (%04x)", members->count,
                 (uint16_t)members->hash);
    else
        snprintf(name.text, sizeof name.text, "rank%s %.40s", members->count > 1 ? "s" : "",
                 list.text);
    return name;
}

struct roster_name roster_name(const struct roster *roster)
{
    const struct circle *circle = roster->circle;
    const char *noun = roster->kind == KIND_WINDOW ? "window"
                       : roster->kind == KIND_FILE ? "file"
                                                   : "communicator";
    struct roster_name name;
    if (!circle) {
        snprintf(name.text, sizeof name.text, "a %s", noun);
    } else if (!roster->ordinal) {
        snprintf(name.text, sizeof name.text, "%s",
                 circle == (struct circle *)whole_job ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
    } else if (!circle->remote.count) {
        snprintf(name.text, sizeof name.text, "%s %u of %.46s", noun, roster->ordinal,
                 members_name(&circle->local).text);
    } else {
        const bool is_first = circle->local.first < circle->remote.first;
        snprintf(name.text, sizeof name.text, "%s %u of %.46s with %.46s", noun, roster->ordinal,
                 members_name(is_first ? &circle->local : &circle->remote).text,
                 members_name(is_first ? &circle->remote : &circle->local).text);
    }
    return name;
}

int roster_job_size(void)
{
    return whole_job ? whole_job->circle.local.count : 0;
}

/* The next object of a kind, with the members of a communicator. */
static struct roster next_of(enum object_kind kind, mpi_comm comm)
{
    const int host_errno = errno;
    struct counted_circle *circle = (struct counted_circle *)roster_of(KIND_COMM, comm).circle;
    if (!circle)
        circle = circle_of_comm(comm);
    errno = host_errno;
    return (struct roster){(struct circle *)circle, kind, circle ? ++circle->made[kind] : 0};
}

static struct mpi_comm_cell *new_comm_place(const struct call *call)
{
    switch (call->symbol->family) {
    case FAMILY_comm_make:
        return AS(comm_make, call)->newcomm;
    case FAMILY_comm_join:
        return AS(comm_join, call)->newcomm;
    case FAMILY_topology:
        return AS(topology, call)->newcomm;
    default:
        return AS(cart_sub, call)->newcomm;
    }
}

static int note_comm(struct call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    mpi_comm made = error == MPI_SUCCESS ? mpi_comm_load(new_comm_place(call), 0) : MPI_COMM_NULL;
    if (made == MPI_COMM_NULL)
        return error;
    const bool is_copy = call->symbol->function == CALL_Comm_dup ||
                         call->symbol->function == CALL_Comm_dup_with_info;
    const struct roster roster = next_of(KIND_COMM, is_copy ? AS(comm_make, call)->comm : made);
    if (call->symbol->form == BLOCKING)
        enter(made, roster);
    else /* it takes no attribute until it is complete */
        record_add(&types[KIND_REQUEST], request_made(call, error),
                   &(struct entry){.roster = roster, .future = made}.record);
    return error;
}

static int note_window(struct window_make_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS)
        enter(mpi_win_load(call->handle, 0), next_of(KIND_WINDOW, call->comm));
    return error;
}

static int note_file(struct file_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS)
        enter(*call->handle, next_of(KIND_FILE, call->comm));
    return error;
}

static void after_start(void)
{
    mpi_group job;
    if (group_of_job(&job))
        whole_job = circle_of(members_of(job), (struct members){0});
    if (world_exists())
        alone = circle_of_comm(MPI_COMM_SELF);
}

static bool is_on(void)
{
    return settings()->hang_after || settings()->check == CHECK_COLLECTIVE;
}

const struct check roster_check = {
    .api = API_MPI,
    .is_on = is_on,
    .after_start = after_start,
    .hooks = HOOKS(ON_HEAD(comm_make, ANY_FORM, note_comm), ON_HEAD(comm_join, ANY_FORM, note_comm),
                   ON_HEAD(topology, ANY_FORM, note_comm), ON_HEAD(cart_sub, ANY_FORM, note_comm),
                   ON_FAMILY(window_make, note_window), ON(File_open, note_file)),
};
