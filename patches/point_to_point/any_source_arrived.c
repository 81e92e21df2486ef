#include "calls/ucp.h"
#include "shim/catalogue/fix.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

extern const struct fix any_source_arrived;

/* MPICH holds a lock for each worker around all that touches one of these. */
struct receive {
    struct receive *next;
    struct ucp_worker *worker;
    ucp_receive_callback *callback;
    void *user_data;
    bool is_being_posted;
    void *request; /* these three are the callback's arguments, once it is due */
    int8_t status;
    struct ucp_received received;
};

static _Atomic(struct receive *) due;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void call_back(struct receive *receive)
{
    receive->callback(receive->request, receive->status, &receive->received, receive->user_data);
    free(receive);
}

static void on_completion(void *request, int8_t status, const struct ucp_received *received,
                          void *ours)
{
    struct receive *const receive = ours;
    receive->request = request;
    receive->status = status;
    if (received)
        receive->received = *received;
    if (!receive->is_being_posted)
        call_back(receive);
}

static void postpone(struct receive *receive)
{
    fix_arm(&any_source_arrived);
    pthread_mutex_lock(&lock);
    receive->next = due;
    due = receive;
    pthread_mutex_unlock(&lock);
}

static struct receive *take_due(const struct ucp_worker *worker)
{
    pthread_mutex_lock(&lock);
    struct receive *before = NULL, *found = due;
    while (found && found->worker != worker) {
        before = found;
        found = found->next;
    }
    if (found && before)
        before->next = found->next;
    else if (found)
        due = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}

static void call_back_due(const struct ucp_worker *worker)
{
    for (struct receive *receive; UNLIKELY(due) && (receive = take_due(worker));)
        call_back(receive);
}

static int call_back_late(struct ucp_progress_call *call, const struct step *next)
{
    call_back_due(call->worker);
    return pass_on(call, next);
}

static bool finds_a_message(const struct ucp_receive_call *call)
{
    const unsigned usual =
        OPTIONS_HAVE_CALLBACK | OPTIONS_HAVE_USER_DATA | OPTIONS_ALWAYS_CALL_BACK;
    const struct library *mpi = library_of(API_MPI);
    struct ucp_received received;
    return (call->options->field_mask & usual) == usual && mpi &&
           object_holds(&mpi->object, (uintptr_t)call->options->callback) &&
           real_ucp_tag_probe_nb(call->worker, call->tag, call->tag_mask, 0, &received);
}

static int post(struct ucp_receive_call *call, const struct step *next)
{
    enum { TOP_BIT_OF_SOURCE = 47 };
    /* This receive may complete without a poll, and must not overtake an earlier one. */
    call_back_due(call->worker);
    if (LIKELY(call->tag_mask >> TOP_BIT_OF_SOURCE & 1) || !finds_a_message(call))
        return pass_on(call, next);
    struct receive *const receive = malloc(sizeof *receive);
    if (!receive) {
        fix_give_up(&any_source_arrived, "there is no memory");
        return pass_on(call, next);
    }
    /* The options are changed in place, since their length differs between releases. */
    struct ucp_request_options *const options = call->options;
    *receive = (struct receive){NULL, call->worker, options->callback, options->user_data,
                                .is_being_posted = true};
    options->callback = on_completion;
    options->user_data = receive;
    pass_on(call, next);
    options->callback = receive->callback;
    options->user_data = receive->user_data;
    receive->is_being_posted = false;
    if (receive->request && fix_engage(&any_source_arrived))
        postpone(receive);
    else if (receive->request)
        call_back(receive);
    else if (ucp_is_error(call->result))
        free(receive);
    return 0;
}

const struct fix any_source_arrived = {
    .id = "any-source-arrived",
    .summary = "A receive from MPI_ANY_SOURCE hangs if its message has already arrived from "
               "another node",
    .cause = "MPICH's ch4:ucx posts such a receive both to shared memory and to UCX, and links the "
             "two afterwards. If UCX completes its one at once, the other is never told.",
    .repair =
        "That completion is held back until the library next polls UCX, or posts a receive to it.",
    .limits = "If the program frees such a request, data with gaps is unpacked only then.",
    .calls = "MPI_Recv MPI_Sendrecv*",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_MPICH_CH4_UCX, .since = VERSION(4, 3, 0)}, RANGE_MVAPICH),
    .needs = NEEDS(NEED_MPICH),
    .hooks = HOOKS(ON(ucp_tag_recv_nbx, post)),
    .late_hooks = HOOKS(ON(ucp_worker_progress, call_back_late)),
};
