/* The one-sided calls that move data. */
#include "checks/arguments/buffers.h"
#include "checks/one_sided/window.h"
#include "shim/catalogue/check.h"

#include <inttypes.h>

const struct rule epoch_missing = {"epoch-missing",
                                   "a one-sided transfer in no epoch for its target"};
const struct rule transfer_signature = {
    "transfer-signature", "a one-sided transfer whose origin and target describe different data"};
const struct rule window_out_of_bounds = {"window-out-of-bounds",
                                          "an access outside the target's part of the window"};

static const struct buffer_names origin_names = {
    .address = "origin_addr", .count = "origin_count", .type = "origin_datatype"};
static const struct buffer_names result_names = {
    .address = "result_addr", .count = "result_count", .type = "result_datatype"};
static const struct buffer_names target_names = {.count = "target_count",
                                                 .type = "target_datatype"};

struct side {
    const struct buffer_names *names; /* NULL for a side that the call lacks */
    const void *address;
    mpi_count count;
    mpi_type type;
};

struct transfer {
    mpi_win window;
    int target;
    mpi_aint displacement;
    struct side remote, sent, fetched;
};

static void judge_epoch(const struct subject *subject, struct window *window, int target)
{
    if (window->locks_all || window->targets[target])
        return;
    if (!window->is_fenced || window->locks || window->is_started)
        misuse(subject, &epoch_missing, "the window", PHRASE("in no epoch for target %d", target),
               "MPI_Win_fence, MPI_Win_start or a lock first");
    else if (!window->has_fence_work)
        window->has_fence_work = true;
}

/* The receiving side may have room to spare. What is sent is then compared with the start of that,
 * if it fills whole items. */
static bool fits(struct signature sent, const struct signature *item, mpi_count room)
{
    if (sent.bytes == 0)
        return true;
    if (item->bytes == 0 || (sent.bytes - 1) / item->bytes >= room)
        return false;
    return sent.untyped || item->untyped || sent.bytes % item->bytes ||
           signature_repeat(*item, sent.bytes / item->bytes).hash == sent.hash;
}

static void judge_signature(const struct subject *subject, struct side from, struct side to)
{
    struct type_facts spares[2];
    if (from.count <= 0 || to.count < 0 || (from.type == to.type && from.count <= to.count))
        return;
    const struct type_facts *sent = type_facts(from.type, &spares[0]);
    const struct type_facts *room = type_facts(to.type, &spares[1]);
    if (!sent || !room ||
        fits(signature_repeat(sent->signature, from.count), &room->signature, to.count))
        return;
    misuse(subject, &transfer_signature, PHRASE("%s with %s", from.names->count, from.names->type),
           PHRASE("%" PRId64 " of %s", from.count, type_name(from.type)),
           PHRASE("data that fits %s with %s: %" PRId64 " of %s", to.names->count, to.names->type,
                  to.count, type_name(to.type)));
}

/* Only the bytes that move count, so a put into a larger target buffer is left alone. */
static void judge_bounds(const struct subject *subject, const struct transfer *transfer,
                         const struct type_facts *type, struct window_part part)
{
    struct type_facts spare;
    const struct side *sent = &transfer->sent;
    const struct type_facts *sent_type =
        sent->names && !transfer->fetched.names ? type_facts(sent->type, &spare) : NULL;
    if (sent_type && (uint64_t)sent->count * (uint64_t)sent_type->size <
                         (uint64_t)transfer->remote.count * (uint64_t)type->size)
        return;
    const struct region region = region_of((uint64_t)transfer->displacement * (uint64_t)part.unit,
                                           transfer->remote.count, type);
    if (region.start != region.end &&
        ((int64_t)region.start < 0 || region.end > (uint64_t)part.bytes))
        misuse(
            subject, &window_out_of_bounds, "the target buffer",
            PHRASE("bytes %" PRId64 " to %" PRId64, (int64_t)region.start, (int64_t)region.end - 1),
            PHRASE("a part of the %" PRId64 " bytes that target %d has", part.bytes,
                   transfer->target));
}

static void judge(const struct symbol *symbol, const struct transfer *transfer)
{
    const struct subject subject = {.call = symbol->name};
    const struct side *remote = &transfer->remote, *sent = &transfer->sent;
    const struct side *fetched = &transfer->fetched;
    struct window *const window = window_of(symbol, transfer->window);
    if (!window || !judge_target(symbol, window, transfer->target))
        return;
    judge_epoch(&subject, window, transfer->target);
    if (sent->names) {
        judge_buffer(&subject, sent->names, sent->address, sent->count, sent->type, 1);
        judge_signature(&subject, *sent, *remote);
    }
    if (fetched->names) {
        judge_buffer(&subject, fetched->names, fetched->address, fetched->count, fetched->type, 1);
        judge_signature(&subject, *remote, *fetched);
    }
    struct type_facts spare;
    const struct type_facts *type = remote->count > 0 ? type_facts(remote->type, &spare) : NULL;
    if (!type && remote->count)
        report_bad_buffer(&subject, &target_names, window, remote->count, remote->type);
    else if (type && window->parts)
        judge_bounds(&subject, transfer, type, window->parts[transfer->target]);
}

// clang-format off
#define AIM(call) (call)->window, (call)->target, (call)->displacement
#define TARGET_OF(call) {&target_names, NULL, (call)->target_count, (call)->target_type}
#define ORIGIN_OF(call, buffer) {&origin_names, (call)->buffer, (call)->origin_count, (call)->origin_type}
#define ONE_OF(call, names, buffer) {names, buffer, 1, (call)->datatype}
// clang-format on

static int watch_plain(struct plain_transfer_call *call, const struct step *next)
{
    if (call->symbol->function == CALL_Put)
        judge(call->symbol,
              &(struct transfer){AIM(call), TARGET_OF(call), .sent = ORIGIN_OF(call, sendbuf)});
    else
        judge(call->symbol,
              &(struct transfer){AIM(call), TARGET_OF(call), .fetched = ORIGIN_OF(call, recvbuf)});
    return pass_on(call, next);
}

static int watch_with_request(struct transfer_call *call, const struct step *next)
{
    if (call->symbol->function == CALL_Rput)
        judge(call->symbol,
              &(struct transfer){AIM(call), TARGET_OF(call), .sent = ORIGIN_OF(call, sendbuf)});
    else
        judge(call->symbol,
              &(struct transfer){AIM(call), TARGET_OF(call), .fetched = ORIGIN_OF(call, recvbuf)});
    return pass_on(call, next);
}

static int watch_accumulate(struct accumulate_call *call, const struct step *next)
{
    const unsigned function = call->symbol->function;
    struct transfer transfer = {AIM(call), .remote = TARGET_OF(call)};
    if (call->op != MPI_NO_OP)
        transfer.sent = (struct side)ORIGIN_OF(call, sendbuf);
    if (function == CALL_Get_accumulate || function == CALL_Rget_accumulate)
        transfer.fetched =
            (struct side){&result_names, call->recvbuf, call->result_count, call->result_type};
    judge(call->symbol, &transfer);
    return pass_on(call, next);
}

static int watch_fetch(struct fetch_call *call, const struct step *next)
{
    judge(call->symbol,
          &(struct transfer){
              AIM(call), ONE_OF(call, &target_names, NULL),
              ONE_OF(call, call->op == MPI_NO_OP ? NULL : &origin_names, call->sendbuf),
              ONE_OF(call, &result_names, call->recvbuf)});
    return pass_on(call, next);
}

static int watch_swap(struct swap_call *call, const struct step *next)
{
    judge(call->symbol, &(struct transfer){AIM(call), ONE_OF(call, &target_names, NULL),
                                           ONE_OF(call, &origin_names, call->sendbuf),
                                           ONE_OF(call, &result_names, call->recvbuf)});
    return pass_on(call, next);
}

const struct check transfers_check = {
    .api = API_MPI,
    .hooks = HOOKS(ON_FAMILY(plain_transfer, watch_plain), ON_FAMILY(transfer, watch_with_request),
                   ON_FAMILY(accumulate, watch_accumulate), ON_FAMILY(fetch, watch_fetch),
                   ON_FAMILY(swap, watch_swap)),
};
