#include "calls/opal.h"
#include "shim/catalogue/fix.h"

#include <stdatomic.h>

extern const struct fix accumulate_bitwise;

static _Atomic(btl_handler *) original;

#define FETCH_BITWISE(operation, word, value)                       \
    ((operation) == BTL_ATOMIC_AND  ? atomic_fetch_and(word, value) \
     : (operation) == BTL_ATOMIC_OR ? atomic_fetch_or(word, value)  \
                                    : atomic_fetch_xor(word, value))

/* We change the window. The library then works on a copy of the old value, and answers with it. */
static void handle(struct btl_module *transport, const struct btl_arrival *arrival)
{
    struct btl_request request;
    memcpy(&request, arrival->segments[0].data, sizeof request);
    const int8_t operation = request.operation;
    if (request.kind != BTL_REQUEST_IS_ATOMIC || request.size != sizeof(uint64_t) ||
        (operation != BTL_ATOMIC_AND && operation != BTL_ATOMIC_OR &&
         operation != BTL_ATOMIC_XOR)) {
        original(transport, arrival);
        return;
    }
    const uint64_t operand = request.operands[0];
    uint64_t copy = FETCH_BITWISE(operation, (_Atomic(uint64_t) *)request.address, operand);
    const uint64_t right = operation == BTL_ATOMIC_AND  ? copy & operand
                           : operation == BTL_ATOMIC_OR ? copy | operand
                                                        : copy ^ operand;
    struct btl_arrival redirected = *arrival;
    request.address = (uintptr_t)&copy;
    redirected.segments = &(struct btl_segment){&request, sizeof request};
    redirected.segment_count = 1;
    original(transport, &redirected);
    if (copy != right)
        fix_engage(&accumulate_bitwise);
}

static struct btl_trigger *find_triggers(const struct library *library)
{
    return library_variable(library, "mca_btl_base_active_message_trigger");
}

/* The first such call enters the library's handler, before any peer can know of the window. */
static int enter_table(struct transport_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    struct btl_trigger *const trigger = &find_triggers(library_of(API_OPAL))[BTL_TAG_ATOMIC];
    btl_handler *const entered = __atomic_load_n(&trigger->handler, __ATOMIC_RELAXED);
    if (entered && entered != handle) {
        original = entered;
        __atomic_store_n(&trigger->handler, handle, __ATOMIC_RELEASE);
    }
    return error;
}

static const char *prepare(const struct library *library)
{
    return find_triggers(library) ? NULL : "the library hides a table that this fix needs";
}

const struct fix accumulate_bitwise = {
    .id = "accumulate-bitwise",
    .summary = "A short accumulate of 64-bit integers by MPI_BAND, MPI_BOR or MPI_BXOR ignores its "
               "operand",
    .cause = "Over shared memory and TCP, the target of osc/rdma applies such an operation itself. "
             "In conda-forge's builds for x86-64, that machine code combines the word with itself. "
             "The source is right, so other builds may be.",
    .repair = "The target uses the processor's own atomic instructions. A call counts as mended "
              "only if the library would have got it wrong.",
    .limits = "Each rank mends only its own windows.",
    .calls =
        "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPAL, .since = VERSION(5, 0, 0)}),
    .needs = NEEDS({.function = "opal_btl_base_am_rdma_create",
                    .otherwise = "this fix works only with Open MPI 5"},
                   NEED_KNOWN_RELEASE),
    .prepare = prepare,
    .hooks = HOOKS(ON_FORMS(opal_btl_base_am_rdma_create, BLOCKING | INNER_CALLS, enter_table)),
};
