#include "checks/hangs/waiting.h"

#include "checks/actions/origin.h"
#include "checks/findings/call_site.h"
#include "checks/findings/description.h"
#include "checks/findings/finding.h"
#include "shim/mpi/collective.h"
#include "shim/settings/settings.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_REQUESTS_TOLD = 8 };

enum object_kind object_kind_of(const struct symbol *symbol)
{
    if (strncmp(symbol->name, "MPI_File_", strlen("MPI_File_")) == 0)
        return symbol->function == CALL_File_open ? KIND_COMM : KIND_FILE;
    switch (symbol->family) {
    case FAMILY_epoch:
    case FAMILY_transfer:
    case FAMILY_plain_transfer:
    case FAMILY_accumulate:
    case FAMILY_fetch:
    case FAMILY_swap:
        return KIND_WINDOW;
    default:
        return KIND_COMM;
    }
}

/* Whom a call waits for. */
enum reliance {
    ON_NOBODY_KNOWN,
    ON_PEERS,       /* its source or its destination */
    ON_TARGET,      /* of a one-sided call */
    ON_SOME_MEMBER, /* of its object */
    ON_SOME_ABSENT, /* a collective that a rank may leave before all have come */
    ON_ALL_ABSENT,  /* one that no rank can leave before that */
};

static enum reliance reliance_of(const struct symbol *symbol)
{
    switch (symbol->function) {
    case CALL_Barrier:
    case CALL_Allreduce:
    case CALL_Allgather:
    case CALL_Alltoall:
    case CALL_Comm_split:
    case CALL_Finalize:
        return ON_ALL_ABSENT;
    case CALL_Win_fence:
    case CALL_Win_free:
        return ON_SOME_ABSENT;
    case CALL_Win_unlock:
    case CALL_Win_flush:
    case CALL_Win_flush_local:
        return ON_TARGET;
    case CALL_Comm_create_group:
    case CALL_Intercomm_create:
    case CALL_File_seek:
    case CALL_File_get_byte_offset:
        return ON_NOBODY_KNOWN;
    default:
        break;
    }
    switch (symbol->family) {
    case FAMILY_point_to_point:
    case FAMILY_probe:
    case FAMILY_partitioned:
        return ON_PEERS;
    case FAMILY_epoch:
        return ON_SOME_MEMBER;
    case FAMILY_comm_meet:
        return ON_NOBODY_KNOWN;
    case FAMILY_file_read:
    case FAMILY_file_write:
    case FAMILY_file_access:
        return strstr(symbol->name, "_all") || strstr(symbol->name, "_ordered") ? ON_SOME_ABSENT
                                                                                : ON_NOBODY_KNOWN;
    default:
        return object_kind_of(symbol) == KIND_WINDOW ? ON_TARGET : ON_SOME_ABSENT;
    }
}

static struct roster roster_in(const struct action *action)
{
    return roster_of(object_kind_of(action->symbol),
                     action->symbol->function == CALL_Finalize ? MPI_COMM_WORLD : action->object);
}

static void add_peer(struct rank_list *list, const struct roster *roster, int peer)
{
    if (peer != MPI_PROC_NULL)
        rank_list_add(list, member_at(roster_peers(roster), peer));
}

static void add_awaited(struct rank_list *list, const struct action *action,
                        const struct roster *roster)
{
    const enum reliance reliance = reliance_of(action->symbol);
    if (!roster->circle || reliance == ON_NOBODY_KNOWN) {
        list->is_spoilt = true;
    } else if (reliance == ON_TARGET) {
        add_peer(list, roster, action->dest);
    } else if (reliance != ON_PEERS) {
        rank_list_add_all(list, &roster->circle->local);
        rank_list_add_all(list, &roster->circle->remote);
    } else {
        if (action_sends(action->symbol))
            add_peer(list, roster, action->dest);
        if (action_receives(action->symbol) && action->source == MPI_ANY_SOURCE)
            rank_list_add_all(list, roster_peers(roster));
        else if (action_receives(action->symbol))
            add_peer(list, roster, action->source);
    }
}

static struct phrase number_or(int number, int special, const char *name)
{
    if (number == special)
        return phrase("%s", name);
    return number == MPI_PROC_NULL ? phrase("%s", "MPI_PROC_NULL") : phrase("%d", number);
}

static bool names_root(const struct symbol *symbol)
{
    return symbol->function == CALL_Reduce ||
           (symbol->family == FAMILY_collective && has_root(shape_of(symbol->function).pattern));
}

/* "source 1, tag 0, MPI_COMM_WORLD" */
static struct phrase arguments_of(const struct action *action, const struct roster *roster)
{
    const struct symbol *symbol = action->symbol;
    struct phrase first = {""}, second = {""};
    if (!action->object)
        return first;
    if (action_sends(symbol))
        first = phrase("dest %s, tag %d, ", number_or(action->dest, MPI_ROOT, "MPI_ROOT").text,
                       action->sendtag);
    else if (names_root(symbol))
        first = phrase("root %s, ", number_or(action->dest, MPI_ROOT, "MPI_ROOT").text);
    else if (reliance_of(symbol) == ON_TARGET || symbol->function == CALL_Win_lock)
        first = phrase("target %d, ", action->dest);
    if (action_receives(symbol))
        second = phrase("source %s, tag %s, ",
                        number_or(action->source, MPI_ANY_SOURCE, "MPI_ANY_SOURCE").text,
                        number_or(action->recvtag, MPI_ANY_TAG, "MPI_ANY_TAG").text);
    return phrase("%s%s%s", first.text, second.text, roster_name(roster).text);
}

static void begin_record(struct description *description, const struct hang *hang,
                         const struct symbol *symbol)
{
    *description = (struct description){0};
    describe_number(description, "thread", hang->thread);
    describe_number(description, "hang", hang->serial);
    describe_text(description, "call", symbol->name);
}

static struct phrase seconds_of(int64_t milliseconds)
{
    if (milliseconds % 1000 == 0 || milliseconds >= 10000)
        return phrase("%" PRId64 " s", milliseconds / 1000);
    return phrase("%" PRId64 " ms", milliseconds);
}

static void tell_request(const struct hang *hang, const struct action *origin)
{
    struct description description;
    struct call_site site;
    const struct roster roster = roster_in(origin);
    const struct phrase arguments = arguments_of(origin, &roster);
    begin_record(&description, hang, origin->symbol);
    call_site_describe(origin->site, origin->symbol->name, &site);
    describe_text(&description, "arguments", arguments.text);
    describe_site(&description, &site);
    log_event("hang-request", description.fields, "%s waits for %s(%s), made %s",
              hang->waiting.action.symbol->name, origin->symbol->name, arguments.text,
              description.place);
}

/* What a wait's requests come to. Some may be complete, which only MPI could tell. */
struct pending {
    int count, told;
    struct action origins[MOST_REQUESTS_TOLD];
};

static void read_requests(const struct waiting *waiting, struct pending *pending,
                          struct rank_list *awaited)
{
    for (int i = 0; i < waiting->request_count; i++) {
        mpi_request request =
            i < MOST_REQUESTS
                ? mpi_request_load((const struct mpi_request_cell *)waiting->requests, (size_t)i)
                : NULL;
        struct action origin;
        if (i < MOST_REQUESTS && request_is_void(request))
            continue;
        pending->count++;
        if (!request || !origin_of(request, &origin)) {
            awaited->is_spoilt = true;
            continue;
        }
        const struct roster roster = roster_in(&origin);
        add_awaited(awaited, &origin, &roster);
        if (pending->told < MOST_REQUESTS_TOLD)
            pending->origins[pending->told++] = origin;
    }
}

void hang_tell(const struct hang *hang)
{
    const struct waiting *waiting = &hang->waiting;
    const struct action *action = &waiting->action;
    const struct symbol *symbol = action->symbol;
    const bool is_on_requests =
        symbol->family == FAMILY_request || symbol->family == FAMILY_partition;
    struct pending pending = {0};
    struct rank_list awaited = {0};
    if (is_on_requests)
        read_requests(waiting, &pending, &awaited);

    /* A wait for one request relies on the same ranks as that request's blocking form would. */
    const struct action *cause = pending.count == 1 && pending.told ? pending.origins : action;
    const struct roster roster = frees_its_object(symbol) ? waiting->ending : roster_in(cause);
    const enum reliance reliance = roster.circle ? reliance_of(cause->symbol) : ON_NOBODY_KNOWN;
    if (!is_on_requests)
        add_awaited(&awaited, action, &roster);

    const struct phrase arguments =
        is_on_requests ? phrase("%d request%s", pending.count, pending.count == 1 ? "" : "s")
                       : arguments_of(action, &roster);
    const struct roster_name name = roster_name(&roster);
    const struct phrase id = phrase("%016" PRIx64, roster_id(&roster));
    struct description description;
    struct call_site site;
    call_site_describe(action->site, symbol->name, &site);
    script_line_apply(&hang->script, &site);
    begin_record(&description, hang, symbol);
    describe_number(&description, "milliseconds", settings()->hang_after);
    describe_number(&description, "polls", hang->is_polling);
    describe_number(&description, "multithreaded", hang->has_other_threads);
    describe_number(&description, "job_size", roster_job_size());
    describe_text(&description, "arguments", arguments.text);
    describe_text(&description, "comm", roster.circle ? name.text : NULL);
    describe_text(&description, "comm_id", roster.circle ? id.text : NULL);
    describe_text(&description, "collective",
                  reliance >= ON_SOME_ABSENT ? cause->symbol->name : NULL);
    describe_text(&description, reliance == ON_ALL_ABSENT ? "awaits_all" : "awaits_any",
                  awaited.is_spoilt ? NULL : awaited.text);
    describe_site(&description, &site);
    log_event("hang", description.fields, "%shas %s for %s in %s(%s), called %s",
              hang->has_other_threads ? PHRASE("thread %d ", hang->thread) : "",
              hang->is_polling ? "polled" : "waited", seconds_of(settings()->hang_after).text,
              symbol->name, arguments.text, description.place);
    for (int i = 0; i < pending.told; i++)
        tell_request(hang, &pending.origins[i]);
}

void hang_tell_end(const struct hang *hang, int64_t milliseconds)
{
    const struct symbol *symbol = hang->waiting.action.symbol;
    struct description description;
    begin_record(&description, hang, symbol);
    describe_number(&description, "milliseconds", milliseconds);
    log_event("hang-over", description.fields, "%s%s %s after about %s",
              hang->has_other_threads ? PHRASE("thread %d ", hang->thread) : "",
              hang->is_polling ? "has stopped polling in" : "has returned from", symbol->name,
              seconds_of(milliseconds).text);
}
