/* Puts, gets, accumulates and atomics. */
#include "deep/families/families.h"
#include "deep/support/company.h"
#include "deep/support/completion.h"
#include "deep/support/rounds.h"
#include "deep/support/window.h"

/* The first four also have a form with a request. */
enum call { PUT, GET, ACCUMULATE, GET_ACCUMULATE, FETCH_AND_OP, COMPARE_AND_SWAP };

static struct access {
    enum call call;
    bool has_request;
    const struct operation *operation; /* or NULL */
    int amount;
    struct window window;
    struct buffer *origin, *result, *compare; /* each may be NULL */
} drawn;

#define ACCESS(Name, name, request, ...)                                               \
    (drawn.has_request ? SIZED(MPI_R##name, __VA_ARGS__, drawn.window.handle, request) \
                       : SIZED(MPI_##Name, __VA_ARGS__, drawn.window.handle))

static void call(MPI_Request *request)
{
    const struct buffer *out = drawn.origin, *in = drawn.result, *far = drawn.window.buffer;
    const int target = drawn.window.target;
    const MPI_Aint at = drawn.window.displacement;
    switch (drawn.call) {
    case PUT:
        ACCESS(Put, put, request, out->address, out->count, out->type, target, at, far->count,
               far->type);
        break;
    case GET:
        ACCESS(Get, get, request, in->address, in->count, in->type, target, at, far->count,
               far->type);
        break;
    case ACCUMULATE:
        ACCESS(Accumulate, accumulate, request, out->address, out->count, out->type, target, at,
               far->count, far->type, drawn.operation->handle);
        break;
    case GET_ACCUMULATE:
        ACCESS(Get_accumulate, get_accumulate, request, out->address, out->count, out->type,
               in->address, in->count, in->type, target, at, far->count, far->type,
               drawn.operation->handle);
        break;
    case FETCH_AND_OP:
        MPI_Fetch_and_op(out->address, in->address, far->type, target, at, drawn.operation->handle,
                         drawn.window.handle);
        break;
    case COMPARE_AND_SWAP:
        MPI_Compare_and_swap(out->address, drawn.compare->address, in->address, far->type, target,
                             at, drawn.window.handle);
        break;
    }
}

/* Of a target's contributors, 0 is its own memory, and the others are its origins. */
static struct data data_of(uint64_t key, int target, int from, int to)
{
    key = mix(key, (uint64_t)target);
    if (!drawn.operation)
        return (struct data){.key = mix(key, (uint64_t)to)};
    return (struct data){.key = key, .operation = drawn.operation, from, to, world_size + 1};
}

static void fill(uint64_t key)
{
    const struct window *window = &drawn.window;
    const struct team *team = window->team;
    const int own = window->has_all_as_origins ? 1 + team->rank : 1;
    const int origins = !window->has_all_as_origins    ? 1
                        : team->rank == window->target ? team->size
                                                       : 0;
    const struct data before = data_of(key, window->target, 0, 0);
    if (drawn.origin)
        buffer_put(drawn.origin, 0, drawn.amount, data_of(key, window->target, own, own));
    if (drawn.compare)
        buffer_put(drawn.compare, 0, 1, before);
    if (drawn.result) {
        buffer_clear(drawn.result);
        buffer_expect(drawn.result, 0, drawn.amount, before);
    }
    window_own_begin(window);
    buffer_put(window->buffer, 0, drawn.amount, data_of(key, team->rank, 0, 0));
    window_own_end(window);
    if (drawn.call != GET)
        buffer_expect(window->buffer, 0, drawn.amount, data_of(key, team->rank, 0, origins));
}

/* From local completion on, the result is there and the origin's buffer is free. */
static void complete_locally(MPI_Request *request)
{
    const int way = roll("flush", drawn.has_request ? 4 : 3);
    if (way == 0) {
        tell("MPI_Win_flush follows");
        MPI_Win_flush(drawn.window.target, drawn.window.handle);
    } else if (!drawn.has_request) {
        tell("MPI_Win_flush_local follows");
        MPI_Win_flush_local(drawn.window.target, drawn.window.handle);
    }
    if (drawn.has_request)
        complete(1, request, MPI_STATUSES_IGNORE);
    if (drawn.result)
        buffer_check(drawn.result);
    if (drawn.origin) {
        buffer_check(drawn.origin);
        buffer_clear(drawn.origin);
    }
}

static void run_round(int round, bool is_last)
{
    MPI_Request request;
    fill(data_key(round, 0));
    window_epoch_begin(&drawn.window);
    call(&request);
    if (is_last && frees_early())
        types_free();
    if (drawn.has_request || (drawn.window.epoch >= EPOCH_LOCK && draws(FEATURE_COMPLETION, 60)))
        complete_locally(&request);
    window_epoch_end(&drawn.window);
    window_own_begin(&drawn.window);
    buffers_check();
    window_own_end(&drawn.window);
}

static struct buffer *draw_buffer(const char *name, const struct motif *motif, int amount,
                                  bool is_window)
{
    return buffer_draw((struct buffer_wish){name, motif, amount,
                                            .is_predefined = drawn.call >= FETCH_AND_OP,
                                            .is_common = is_window, .is_relative = is_window});
}

/* A put or a get is like a message, so the side that receives may have room to spare. */
static void draw_buffers(const struct motif *motif)
{
    drawn.amount = drawn.call >= FETCH_AND_OP ? 1 : amount_draw(motif, 4 * world_size, 25);
    const int room = drawn.amount * (drawn.call <= GET && draws(FEATURE_SPARE_ROOM, 30) ? 2 : 1);
    drawn.window.buffer =
        draw_buffer("the target buffer", motif, drawn.call == PUT ? room : drawn.amount, true);
    if (drawn.call != GET)
        drawn.origin = draw_buffer("the origin buffer", motif, drawn.amount, false);
    if (drawn.call != PUT && drawn.call != ACCUMULATE)
        drawn.result = draw_buffer("the result buffer", motif, room, false);
    if (drawn.call == COMPARE_AND_SWAP)
        drawn.compare = draw_buffer("the compare buffer", motif, 1, false);
}

static const struct motif *draw_motif(void)
{
    if (drawn.call <= GET)
        return motif_draw(SORT_ANY);
    if (drawn.call == COMPARE_AND_SWAP)
        return motif_of(element_draw(SORT_SIGNED | SORT_UNSIGNED | SORT_BYTE, 0));
    drawn.operation = operation_draw(drawn.call == ACCUMULATE ? RULE_REPLACE : RULE_NO_OP);
    tell("the operation is %s", drawn.operation->name);
    return motif_of(element_draw(drawn.operation->sorts, 0));
}

static void draw_window(void)
{
    struct window *window = &drawn.window;
    const struct team *team = window->team = team_draw(false);
    const int shift =
        team->size > 1 && roll("to itself", 8) ? 1 + roll("shift", team->size - 1) : 0;
    window->has_all_as_origins = drawn.call == ACCUMULATE &&
                                 drawn.operation->rule != RULE_REPLACE &&
                                 draws(FEATURE_IN_FLIGHT, 40);
    window->target = window->has_all_as_origins ? shift : (team->rank + shift) % team->size;
    window->origin = (team->rank + team->size - shift) % team->size;
    window->epoch =
        (enum epoch)(drawn.has_request ? EPOCH_LOCK + roll("epoch", 2) : roll("epoch", 4));
}

void one_sided_case(void)
{
    static const char *const names[][2] = {
        {"MPI_Put", "MPI_Rput"},
        {"MPI_Get", "MPI_Rget"},
        {"MPI_Accumulate", "MPI_Raccumulate"},
        {"MPI_Get_accumulate", "MPI_Rget_accumulate"},
        {"MPI_Fetch_and_op"},
        {"MPI_Compare_and_swap"},
    };
    static const enum call calls[] = {PUT,
                                      PUT,
                                      GET,
                                      GET,
                                      GET,
                                      ACCUMULATE,
                                      ACCUMULATE,
                                      GET_ACCUMULATE,
                                      GET_ACCUMULATE,
                                      FETCH_AND_OP,
                                      COMPARE_AND_SWAP};
    drawn = (struct access){.call = PICK("call", calls)};
    drawn.has_request = drawn.call < FETCH_AND_OP && roll("request", 2);
    form_draw_size();
    const struct motif *motif = draw_motif();
    if (!case_announce(names[drawn.call][drawn.has_request]))
        return;
    draw_window();
    draw_buffers(motif);
    window_open(&drawn.window);
    company_arrive();
    for (int round = 0, repeats = repeats_draw(); round < repeats; round++)
        run_round(round, round + 1 == repeats);
    window_close(&drawn.window);
}
