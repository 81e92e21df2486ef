#include "checks/lifetimes/unreceived.h"

#include "checks/actions/action.h"
#include "checks/arguments/rules.h"
#include "checks/findings/caller.h"
#include "checks/lifetimes/flights.h"
#include "shim/catalogue/check.h"
#include "shim/catalogue/lifecycle.h"
#include "shim/mpi/attribute.h"

#include <poll.h>
#include <stdlib.h>

const struct rule message_unreceived = {"message-unreceived", "a message that is never received"};

/* A rank may reach MPI_Finalize a moment before a message for it is sent. */
enum { LINGER_MILLISECONDS = 20, SEND_NOTES = 1021 };

struct envelope {
    int source, tag;
};

/* The last send on MPI_COMM_WORLD with each destination and tag, as far as there is room. Messages
 * keep their order, so that is the one which is left over. */
static struct action last_sends[SEND_NOTES];
static PER_THREAD unsigned message_calls;

static struct action *last_send(int dest, int tag)
{
    return &last_sends[((unsigned)dest * 131 + (unsigned)tag) % SEND_NOTES];
}

static int note_call(struct point_to_point_call *call, const struct step *next)
{
    message_calls++;
    if (call->comm == MPI_COMM_WORLD && action_sends(call->symbol) &&
        settings()->check == CHECK_COLLECTIVE)
        *last_send(call->dest, call->sendtag) =
            (struct action){call->symbol, caller_of(&call->head).site, .dest = call->dest,
                            .sendtag = call->sendtag};
    return pass_on(call, next);
}

/* Its source is negative if there is none. */
static struct envelope left_over(mpi_comm comm, int milliseconds)
{
    mpi_status status;
    int found = 0;
    for (int waited = 0; !found && waited <= milliseconds; waited++) {
        if (waited)
            poll(NULL, 0, 1);
        mpi_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &found, &status);
    }
    if (!found)
        return (struct envelope){-1, 0};
    return (struct envelope){*mpi_status_source(&status), *mpi_status_tag(&status)};
}

static void report(const struct subject *subject, struct envelope message)
{
    if (message.source >= 0)
        misuse(subject, &message_unreceived,
               PHRASE("a message from source %d with tag %d", message.source, message.tag),
               "still waiting", "a receive for it");
}

/* A persistent receive may be started after the free, and an attribute's callback may receive. */
static int watch_free(struct comm_end_call *call, const struct step *next)
{
    struct comm_facts spare;
    mpi_comm comm = call->comm ? mpi_comm_load(call->comm, 0) : NULL;
    const struct envelope message =
        comm_facts(comm, &spare) ? left_over(comm, 0) : (struct envelope){-1, 0};
    const bool may_be_received = message.source >= 0 && flights_may_receive_on(comm);
    const unsigned calls_before = message_calls;
    const int error = pass_on(call, next);
    if (!may_be_received && message_calls == calls_before)
        report(&(struct subject){.call = call->symbol->name}, message);
    return error;
}

static void look_at(struct record *record)
{
    mpi_comm comm = (mpi_comm)record->handle;
    if (comm != MPI_COMM_WORLD)
        report(&(struct subject){"MPI_Finalize", comm, (const struct comm_facts *)record},
               left_over(comm, 0));
}

static int in_finalize(void *self, int keyval, void *value, void *state)
{
    struct comm_facts spare;
    (void)self, (void)keyval, (void)value, (void)state;
    if (settings()->check != CHECK_COLLECTIVE)
        report(
            &(struct subject){"MPI_Finalize", MPI_COMM_WORLD, comm_facts(MPI_COMM_WORLD, &spare)},
            left_over(MPI_COMM_WORLD, LINGER_MILLISECONDS));
    if (!lifecycle_session()) /* whose communicators outlast this call */
        record_each(&comm_facts_type, look_at);
    return MPI_SUCCESS;
}

static void report_as_sender(int rank, int dest, int tag)
{
    const struct action *send = last_send(dest, tag);
    const bool is_known = send->symbol && send->dest == dest && send->sendtag == tag;
    FINDING(&message_unreceived, .call = is_known ? send->symbol->name : "MPI_Finalize",
            .site = is_known ? send->site : NULL, .comm = "MPI_COMM_WORLD", .comm_rank = rank,
            .argument = PHRASE("the message to dest %d with tag %d", dest, tag),
            .value = "still waiting at MPI_Finalize", .expected = "a receive for it");
}

void unreceived_tell_senders(void)
{
    struct comm_facts spare;
    const struct comm_facts *world = comm_facts(MPI_COMM_WORLD, &spare);
    const struct envelope message = left_over(MPI_COMM_WORLD, LINGER_MILLISECONDS);
    struct envelope *const all = calloc((size_t)world->size, sizeof *all);
    const int own[] = {message.source >= 0, !all};
    int any[] = {0, 0};
    mpi_Allreduce(own, any, 2, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    if (any[1] || !all) {
        report(&(struct subject){"MPI_Finalize", MPI_COMM_WORLD, world}, message);
    } else if (any[0]) {
        mpi_Allgather(&message, 2, MPI_INT, all, 2, MPI_INT, MPI_COMM_WORLD);
        for (int dest = 0; dest < world->size; dest++)
            if (all[dest].source == world->rank)
                report_as_sender(world->rank, dest, all[dest].tag);
    }
    free(all);
}

static void after_start(void)
{
    if (world_exists())
        call_in_finalize((any_fn)in_finalize);
}

const struct check unreceived_check = {
    .api = API_MPI,
    .after_start = after_start,
    .hooks = HOOKS(ON_FAMILY(point_to_point, note_call), ON_FAMILY(comm_end, watch_free)),
};
