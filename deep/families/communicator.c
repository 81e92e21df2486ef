/* Making communicators. Each new one is asked for its members, and then carries a message. */
#include "deep/families/families.h"
#include "deep/support/completion.h"
#include "deep/support/rounds.h"
#include "deep/support/team.h"

/* `members` are ranks of the team, in their new order. Frees the communicator. */
static void check_members(const struct team *team, MPI_Comm comm, const int *members, int count)
{
    int wanted = MPI_UNDEFINED, rank = MPI_UNDEFINED, size, before = -1;
    for (int i = 0; i < count; i++)
        if (members[i] == team->rank)
            wanted = i;
    if (comm != MPI_COMM_NULL)
        MPI_Comm_rank(comm, &rank);
    expect("the new rank", rank, wanted);
    if (comm == MPI_COMM_NULL)
        return;
    MPI_Comm_size(comm, &size);
    MPI_Sendrecv(&team->rank, 1, MPI_INT, (rank + 1) % size, 0, &before, 1, MPI_INT,
                 (rank + size - 1) % size, 0, comm, MPI_STATUS_IGNORE);
    if (expect("the new size", size, count))
        expect("the old rank of the rank before", before, members[(rank + size - 1) % size]);
    MPI_Comm_free(&comm);
}

enum { COLOURS = 3, KEYS = 3 };

static int colour_of(int rank)
{
    const int colour = roll_for("colour", (uint64_t)rank, 2 * COLOURS);
    return colour == 0 ? MPI_UNDEFINED : colour % COLOURS;
}

static int key_of_rank(int rank)
{
    return roll_for("key", (uint64_t)rank, KEYS) - 1;
}

/* The ranks of this rank's colour, by their keys and then by their old ranks. */
static int list_colour(const struct team *team, int *members)
{
    int count = 0;
    for (int key = -1; key < KEYS - 1 && colour_of(team->rank) != MPI_UNDEFINED; key++)
        for (int rank = 0; rank < team->size; rank++)
            if (colour_of(rank) == colour_of(team->rank) && key_of_rank(rank) == key)
                members[count++] = rank;
    tell("the new communicator is to have the ranks %s", list_of(members, count));
    return count;
}

static void split(const struct team *team)
{
    int *members = NEW(int, team->size);
    const int count = list_colour(team, members);
    MPI_Comm comm;
    MPI_Comm_split(team->comm, colour_of(team->rank), key_of_rank(team->rank), &comm);
    check_members(team, comm, members, count);
}

static void create_from_group(const struct team *team, bool by_members_alone)
{
    int *members = NEW(int, team->size);
    const int count = list_colour(team, members);
    MPI_Group whole, part;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_group(team->comm, &whole);
    MPI_Group_incl(whole, count, members, &part);
    if (!by_members_alone)
        MPI_Comm_create(team->comm, part, &comm);
    else if (count)
        MPI_Comm_create_group(team->comm, part, colour_of(team->rank), &comm);
    if (count)
        MPI_Group_free(&part);
    MPI_Group_free(&whole);
    check_members(team, comm, members, count);
}

static void create(const struct team *team)
{
    create_from_group(team, false);
}

static void create_group(const struct team *team)
{
    create_from_group(team, true);
}

static int sum_below(int count)
{
    return count * (count - 1) / 2;
}

static void check_duplicate(const struct team *team, MPI_Comm comm)
{
    int relation, sum = -1;
    MPI_Comm_compare(team->comm, comm, &relation);
    expect("the result of MPI_Comm_compare", relation, MPI_CONGRUENT);
    MPI_Allreduce(&team->rank, &sum, 1, MPI_INT, MPI_SUM, comm);
    expect("the sum of the ranks on the duplicate", sum, sum_below(team->peers));
    MPI_Comm_free(&comm);
}

static void duplicate(const struct team *team)
{
    MPI_Comm comm;
    MPI_Comm_dup(team->comm, &comm);
    check_duplicate(team, comm);
}

/* The ranks make different amounts of progress between their calls, as real ones do. */
static void duplicate_later(const struct team *team)
{
    enum { MOST_POLLS = 200 };
    const int count = in_flight_draw(), with_sums = draws(FEATURE_COMPANY, 60);
    MPI_Comm comms[MOST_IN_FLIGHT];
    MPI_Request requests[2 * MOST_IN_FLIGHT];
    int sums[MOST_IN_FLIGHT] = {0};
    if (with_sums)
        tell("an MPI_Iallreduce on the parent follows each, after a few tests on even ranks");
    for (int i = 0; i < count; i++) {
        MPI_Comm_idup(team->comm, &comms[i], &requests[i]);
        for (int poll = 0, is_done = team->rank % 2; !is_done && poll < MOST_POLLS; poll++)
            MPI_Request_get_status(requests[i], &is_done, MPI_STATUS_IGNORE);
        if (with_sums)
            MPI_Iallreduce(&team->rank, &sums[i], 1, MPI_INT, MPI_SUM, team->comm,
                           &requests[count + i]);
    }
    complete(with_sums ? 2 * count : count, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < count; i++) {
        if (with_sums)
            expect("the sum of the ranks on the parent", sums[i], sum_below(team->peers));
        check_duplicate(team, comms[i]);
    }
}

static void merge(const struct team *team)
{
    if (team->size == 1) {
        tell("one rank cannot form two groups, so it only makes a duplicate");
        duplicate(team);
        return;
    }
    const int cut = 1 + roll("cut", team->size - 1), is_upper = team->rank >= cut;
    const int upper_is_high = roll("high", 2);
    tell("the groups are the ranks below %d and the rest; the %s is high", cut,
         upper_is_high ? "second" : "first");
    MPI_Comm parent, half, joined, comm;
    MPI_Comm_dup(team->comm, &parent);
    MPI_Comm_split(parent, is_upper, 0, &half);
    MPI_Intercomm_create(half, 0, parent, is_upper ? 0 : cut, 0, &joined);
    MPI_Intercomm_merge(joined, is_upper == upper_is_high, &comm);
    MPI_Comm_free(&joined);
    MPI_Comm_free(&half);
    MPI_Comm_free(&parent);
    int *members = NEW(int, team->size);
    for (int i = 0; i < team->size; i++)
        members[i] = upper_is_high ? i : (i + cut) % team->size;
    check_members(team, comm, members, team->size);
}

void communicator_case(void)
{
    static const struct call {
        const char *name;
        void (*run)(const struct team *team);
        bool takes_intercommunicator;
    } calls[] = {
        {"MPI_Comm_split", split, false},
        {"MPI_Comm_create", create, false},
        {"MPI_Comm_create_group", create_group, false},
        {"MPI_Comm_dup", duplicate, true},
        {"MPI_Comm_idup", duplicate_later, true},
        {"MPI_Comm_idup", duplicate_later, true},
        {"MPI_Intercomm_merge", merge, false},
    };
    const struct call *call = &PICK("call", calls);
    if (case_announce(call->name))
        call->run(team_draw(call->takes_intercommunicator));
}
