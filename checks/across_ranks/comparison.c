/* Ranks that agree learn it from one reduction of three words. Only if those do not cancel, each
 * tells each other what it is doing, so that a finding can give both values. */
#include "checks/across_ranks/comparison.h"

#include "checks/across_ranks/gate.h"
#include "shim/mpi/outsiders.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Set once the ranks know that one of them has entered MPI_Finalize, and will compare no more. */
static atomic_bool world_has_parted;

/* The data from one rank to another. */
struct amount {
    mpi_count bytes, count;
    uint64_t hash;
    bool untyped;
    bool unknown;  /* its arguments are wrong, and have had their own finding */
    char type[30]; /* empty if it is made of several blocks */
};

/* What a rank tells one other. */
struct claim {
    char call[32], op[16];
    int root;
    struct amount sends, expects;
};

struct block_type {
    mpi_count count;
    mpi_type type;
};

static struct block_type block_for(const struct flow *flow, int peer_index)
{
    const struct blocks *blocks = &flow->blocks;
    const size_t index = (size_t)(flow->block == OWN_BLOCK ? peer_index : flow->block);
    if (!has_arrays(blocks->holding))
        return (struct block_type){blocks->count, blocks->type};
    struct block_type block = {-1, blocks->type};
    if (blocks->counts.narrow)
        block.count = mpi_counts_at(blocks->counts, blocks->large, index);
    if (block.count > 0 && blocks->types)
        block.type = mpi_type_load(blocks->types, index);
    return block;
}

static struct amount amount_of(struct block_type block)
{
    if (block.count == 0)
        return (struct amount){0};
    struct type_facts spare;
    const struct type_facts *type = block.count > 0 ? type_facts(block.type, &spare) : NULL;
    if (!type)
        return (struct amount){.unknown = true};
    const struct signature all = signature_repeat(type->signature, block.count);
    return (struct amount){all.bytes, block.count, all.hash, .untyped = all.untyped};
}

/* False for MPI_PROC_NULL, and for a root that is out of range. */
static bool peer_at(const struct flow *flow, int index, const struct comm_facts *comm, int *peer)
{
    *peer = flow->ranks ? flow->ranks[index] : index;
    return *peer >= 0 && *peer < comm->peers;
}

/* The plain and the large-count form are one call. */
static void claim_call(struct claim *claim, const struct view *view)
{
    const size_t length = strlen(view->symbol->name) - (view->symbol->large ? strlen("_c") : 0);
    *claim = (struct claim){.root = view->root};
    memcpy(claim->call, view->symbol->name,
           length < sizeof claim->call ? length : sizeof claim->call - 1);
    if (view->op)
        strncpy(claim->op, view->op, sizeof claim->op - 1);
}

/* Each message adds its hash at the sender and takes it away at the receiver, times a weight for
 * that pair of ranks. The weights are differences, so that a sum over all ranks needs no loop. */
enum { SIZES, TYPES, UNTYPED, LEDGER_WORDS };

static uint64_t weight(bool of_sender, int first, int end)
{
    return scramble(2 * (uint64_t)end + of_sender) - scramble(2 * (uint64_t)first + of_sender);
}

static uint64_t pair_weight(bool sending, int rank, int first_peer, int peers_end)
{
    const uint64_t product =
        weight(sending, rank, rank + 1) * weight(!sending, first_peer, peers_end);
    return sending ? product : -product;
}

static void book(uint64_t *ledger, struct amount amount, uint64_t factor)
{
    ledger[SIZES] += factor * (scramble((uint64_t)amount.bytes) - scramble(0));
    ledger[TYPES] += factor * amount.hash;
    ledger[UNTYPED] += amount.untyped;
}

static void book_flow(uint64_t *ledger, const struct flow *flow, bool sending,
                      const struct comm_facts *comm)
{
    const int count = flow->blocks.peers.count;
    if (count && !flow->ranks && (!has_arrays(flow->blocks.holding) || flow->block != OWN_BLOCK)) {
        book(ledger, amount_of(block_for(flow, 0)), pair_weight(sending, comm->rank, 0, count));
        return;
    }
    for (int i = 0, peer; i < count; i++)
        if (peer_at(flow, i, comm, &peer))
            book(ledger, amount_of(block_for(flow, i)),
                 pair_weight(sending, comm->rank, peer, peer + 1));
}

static bool ledger_balances(const struct subject *subject, const struct view *view)
{
    const struct comm_facts *comm = subject->facts;
    struct claim claim;
    claim_call(&claim, view);
    uint64_t words[(sizeof claim.call + sizeof claim.op) / sizeof(uint64_t)];
    memcpy(words, &claim, sizeof words);
    uint64_t call = (uint64_t)claim.root;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        call = scramble(call ^ words[i]);

    /* The call, the root and the operation are booked as a message from each rank to each. */
    uint64_t own[LEDGER_WORDS] = {0}, all[LEDGER_WORDS];
    own[SIZES] = call * (pair_weight(true, comm->rank, 0, comm->size) +
                         pair_weight(false, comm->rank, 0, comm->size));
    book_flow(own, &view->out, true, comm);
    book_flow(own, &view->in, false, comm);
    if (mpi_Allreduce(own, all, LEDGER_WORDS, MPI_UINT64_T, MPI_SUM, subject->comm) != MPI_SUCCESS)
        return true;
    return all[SIZES] == 0 && (all[TYPES] == 0 || all[UNTYPED] != 0);
}

/* Two neighbours may be joined by several edges, whose blocks are compared as one sum. */
static void add_block(struct amount *sum, struct block_type block)
{
    const struct amount amount = amount_of(block);
    if (amount.bytes)
        snprintf(sum->type, sizeof sum->type, "%s", sum->bytes ? "" : type_name(block.type));
    sum->bytes += amount.bytes;
    sum->count += amount.count;
    sum->hash += amount.hash;
    sum->untyped |= amount.untyped;
    sum->unknown |= amount.unknown;
}

static void write_claims(struct claim *claims, const struct view *view,
                         const struct comm_facts *comm)
{
    for (int peer = 0; peer < comm->peers; peer++)
        claim_call(&claims[peer], view);
    for (int i = 0, peer; i < view->out.blocks.peers.count; i++)
        if (peer_at(&view->out, i, comm, &peer))
            add_block(&claims[peer].sends, block_for(&view->out, i));
    for (int i = 0, peer; i < view->in.blocks.peers.count; i++)
        if (peer_at(&view->in, i, comm, &peer))
            add_block(&claims[peer].expects, block_for(&view->in, i));
}

/* Two ranks' claims on each other. */
struct pair {
    const struct subject *subject;
    const struct view *view;
    const struct claim *own, *other;
    int peer;
};

static struct phrase peer_phrase(const struct pair *pair)
{
    return phrase("%srank %d", pair->subject->facts->inter ? "remote " : "", pair->peer);
}

static bool calls_differ(const struct pair *pair)
{
    if (strcmp(pair->own->call, pair->other->call) == 0)
        return false;
    misuse(pair->subject, &mismatched_call, "the call", pair->own->call,
           PHRASE("the same on all ranks, but %s is in %s", peer_phrase(pair).text,
                  pair->other->call));
    return true;
}

/* Across an intercommunicator, one of the two names the root's rank. */
static bool names_root(int named, int rank, int root)
{
    return named >= 0 && root == (named == rank ? MPI_ROOT : MPI_PROC_NULL);
}

static bool roots_differ(const struct pair *pair)
{
    const struct comm_facts *comm = pair->subject->facts;
    const int own = pair->own->root, other = pair->other->root;
    const bool agree =
        comm->inter ? names_root(own, pair->peer, other) || names_root(other, comm->rank, own)
                    : own == other;
    if (!pair->view->rooted || agree)
        return false;
    misuse(pair->subject, &mismatched_root, "root", rank_phrase(own).text,
           PHRASE("one root for all ranks, but %s gives %s", peer_phrase(pair).text,
                  rank_phrase(other).text));
    return true;
}

static bool ops_differ(const struct pair *pair)
{
    const char *own = pair->own->op, *other = pair->other->op;
    if (!*own || !*other || strcmp(own, other) == 0)
        return false;
    misuse(pair->subject, &mismatched_op, "op", own,
           PHRASE("the same on all ranks, but that of %s is %s", peer_phrase(pair).text, other));
    return true;
}

static bool amounts_match(const struct amount *a, const struct amount *b)
{
    return a->unknown || b->unknown ||
           (a->bytes == b->bytes && (a->untyped || b->untyped || a->hash == b->hash));
}

static struct phrase amount_phrase(const struct amount *amount)
{
    if (!*amount->type)
        return phrase("%" PRId64 " bytes", amount->bytes);
    return phrase("%" PRId64 " of %s (%" PRId64 " byte%s)", amount->count, amount->type,
                  amount->bytes, amount->bytes == 1 ? "" : "s");
}

static bool signatures_differ(const struct pair *pair)
{
    const struct claim *own = pair->own, *other = pair->other;
    const bool receiving = !amounts_match(&own->expects, &other->sends);
    if (!receiving && amounts_match(&own->sends, &other->expects))
        return false;
    misuse(pair->subject, &mismatched_signature,
           PHRASE("the data %s %s", receiving ? "from" : "for", peer_phrase(pair).text),
           amount_phrase(receiving ? &own->expects : &own->sends).text,
           PHRASE("the type signature that %s %s: %s", peer_phrase(pair).text,
                  receiving ? "sends" : "receives",
                  amount_phrase(receiving ? &other->sends : &other->expects).text));
    return true;
}

/* The first difference, where a different call explains a different root, and so on. */
static void report_difference(const struct subject *subject, const struct view *view,
                              const struct claim *own, const struct claim *others)
{
    static bool (*const tests[])(const struct pair *) = {calls_differ, roots_differ, ops_differ,
                                                         signatures_differ};
    struct pair pair = {.subject = subject, .view = view};
    for (size_t test = 0; test < COUNT_OF(tests); test++)
        for (pair.peer = 0; pair.peer < subject->facts->peers; pair.peer++) {
            pair.own = &own[pair.peer];
            pair.other = &others[pair.peer];
            if (tests[test](&pair))
                return;
        }
}

/* An intercommunicator's reduction tells each group only of the other, hence the second. */
static bool holds_everywhere(const struct subject *subject, bool truth)
{
    int own = truth, all = 0;
    for (int round = 0; round < (subject->facts->inter ? 2 : 1); round++) {
        mpi_Allreduce(&own, &all, 1, MPI_INT, MPI_LAND, subject->comm);
        own = own && all;
    }
    return own;
}

static void exchange_claims(const struct subject *subject, const struct view *view)
{
    const int peers = subject->facts->peers;
    struct claim *own = calloc(2 * (size_t)peers, sizeof *own);
    if (holds_everywhere(subject, own != NULL) && own) {
        struct claim *others = own + peers;
        write_claims(own, view, subject->facts);
        if (mpi_Alltoall(own, sizeof *own, MPI_BYTE, others, sizeof *own, MPI_BYTE,
                         subject->comm) == MPI_SUCCESS)
            report_difference(subject, view, own, others);
        for (int peer = 0; peer < peers; peer++)
            if (strcmp(others[peer].call, "MPI_Finalize") == 0)
                world_has_parted = true;
        /* No rank may crash in the real call before all have reported. */
        mpi_Barrier(subject->comm);
    }
    free(own);
}

/* On an intercommunicator the two groups' views differ by right, and no ledger is kept. Another
 * job's processes may not take part at all. */
void compare_views(const struct subject *subject, const struct view *view)
{
    if ((subject->comm == MPI_COMM_WORLD && world_has_parted) || comm_has_outsiders(subject->comm))
        return;
    gate_pass(subject, view->symbol);
    if (subject->facts->inter || !ledger_balances(subject, view))
        exchange_claims(subject, view);
}

bool ranks_have_parted(void)
{
    return world_has_parted;
}
