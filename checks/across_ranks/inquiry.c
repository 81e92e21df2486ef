#include "checks/across_ranks/inquiry.h"

#include "shim/mpi/communicator.h"

#include <stdio.h>
#include <stdlib.h>

static mpi_comm channel;
static bool has_one_thread;

/* Sends are synchronous, so that at the end a rank knows when all of its own have been received. */
static _Atomic(struct letter *) unconfirmed;
struct letter {
    struct whereabouts text;
    mpi_request request;
    struct letter *next;
};

static void keep(struct letter *letter)
{
    letter->next = unconfirmed;
    while (!atomic_compare_exchange_weak(&unconfirmed, &letter->next, letter))
        ;
}

static void confirm_letters(void)
{
    for (struct letter *letter = atomic_exchange(&unconfirmed, NULL), *next; letter;
         letter = next) {
        int is_received = 0;
        next = letter->next;
        mpi_Test(&letter->request, &is_received, MPI_STATUS_IGNORE);
        if (is_received)
            free(letter);
        else
            keep(letter);
    }
}

static void post(int rank, const struct whereabouts *text)
{
    struct letter *const letter = malloc(sizeof *letter);
    if (!letter)
        return;
    letter->text = *text;
    letter->text.rank = comm_rank(channel);
    mpi_Issend(&letter->text, sizeof letter->text, MPI_BYTE, rank, 0, channel, &letter->request);
    keep(letter);
}

static bool receive(struct whereabouts *text)
{
    int found = 0;
    mpi_message message = NULL;
    mpi_Improbe(MPI_ANY_SOURCE, 0, channel, &found, &message, MPI_STATUS_IGNORE);
    return found &&
           mpi_Mrecv(text, sizeof *text, MPI_BYTE, &message, MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

void inquiry_open(void)
{
    int level = MPI_THREAD_MULTIPLE;
    mpi_Query_thread(&level);
    has_one_thread = level != MPI_THREAD_MULTIPLE;
    if (mpi_Comm_dup(MPI_COMM_WORLD, &channel) != MPI_SUCCESS)
        channel = NULL;
}

void inquiry_close(void)
{
    struct whereabouts text;
    mpi_request barrier = NULL;
    for (int is_over = !channel; !is_over;) {
        receive(&text);
        confirm_letters();
        if (barrier)
            mpi_Test(&barrier, &is_over, MPI_STATUS_IGNORE);
        else if (!unconfirmed)
            mpi_Ibarrier(channel, &barrier);
    }
    if (channel)
        mpi_Comm_free(&channel);
    channel = NULL;
}

void inquiry_ask(int world_rank, uint64_t question)
{
    if (channel && world_rank >= 0)
        post(world_rank, &(struct whereabouts){.question = question});
}

static bool has_member(const struct members *members, int world_rank)
{
    for (int rank = 0; rank < members->count; rank++)
        if (member_at(members, rank) == world_rank)
            return true;
    return false;
}

struct whereabouts inquiry_serve(const struct symbol *symbol, const struct roster *roster,
                                 uint64_t question)
{
    struct whereabouts text, last = {0};
    while (channel && receive(&text)) {
        if (text.is_answer) {
            last = text.question == question ? text : last;
            continue;
        }
        const struct circle *circle = roster->circle;
        text.is_answer = true;
        text.comm_id = roster_id(roster);
        text.comm = roster_name(roster);
        text.holds_asker = circle && (has_member(&circle->local, text.rank) ||
                                      has_member(&circle->remote, text.rank));
        text.is_last_chance = has_one_thread || symbol->function == CALL_Finalize;
        snprintf(text.call, sizeof text.call, "%.31s", symbol->name);
        post(text.rank, &text);
    }
    if (unconfirmed)
        confirm_letters();
    return last;
}
