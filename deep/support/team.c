#include "deep/support/team.h"

static struct team team = {.comm = MPI_COMM_NULL};

static void split_in_two(bool is_joined)
{
    const int cut = 1 + roll("cut", world_size - 1);
    const bool is_upper = world_rank >= cut;
    team.leader = is_upper ? cut : 0;
    team.rank = world_rank - team.leader;
    team.size = team.peers = is_upper ? world_size - cut : cut;
    MPI_Comm_split(MPI_COMM_WORLD, is_upper, 0, &team.comm);
    tell("the communicator is %s the ranks below %d and the rest",
         is_joined ? "an intercommunicator between" : "split into", cut);
    if (!is_joined)
        return;
    MPI_Comm half = team.comm;
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, is_upper ? 0 : cut, 0, &team.comm);
    MPI_Comm_free(&half);
    team.is_inter = true;
    team.side = is_upper;
    team.peers = world_size - team.size;
}

const struct team *team_draw(bool may_be_inter)
{
    enum shape { SELF, DUPLICATE, SHUFFLED, RING, HALVES, JOINED };
    static const enum shape shapes[] = {SELF, DUPLICATE, SHUFFLED, RING, HALVES, JOINED, JOINED};
    team = (struct team){MPI_COMM_WORLD, world_rank, world_size, .peers = world_size};
    if (!draws(FEATURE_COMMUNICATOR, 60)) {
        tell("the communicator is MPI_COMM_WORLD");
        return &team;
    }
    const enum shape shape = PICK("communicator", shapes);
    if (shape == SELF) {
        tell("the communicator is MPI_COMM_SELF");
        team = (struct team){MPI_COMM_SELF, .size = 1, .peers = 1, .leader = world_rank};
    } else if (shape == SHUFFLED) {
        const int *ranks = dice_shuffle(&(struct dice){key_of("ranks", 0)}, world_size);
        tell("the communicator is split from MPI_COMM_WORLD, with keys %s",
             list_of(ranks, world_size));
        team.rank = ranks[world_rank];
        MPI_Comm_split(MPI_COMM_WORLD, 0, team.rank, &team.comm);
    } else if (shape == RING) {
        tell("the communicator is a periodic Cartesian line");
        MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, &(int){true}, false, &team.comm);
    } else if (shape == DUPLICATE || world_size == 1) {
        tell("the communicator is a duplicate of MPI_COMM_WORLD");
        MPI_Comm_dup(MPI_COMM_WORLD, &team.comm);
    } else {
        split_in_two(shape == JOINED && may_be_inter);
    }
    return &team;
}

const struct team *team_replace(MPI_Comm comm)
{
    team_free();
    team.comm = comm;
    MPI_Comm_rank(comm, &team.rank);
    MPI_Comm_size(comm, &team.size);
    team.peers = team.size;
    return &team;
}

bool team_is_world(void)
{
    return team.comm == MPI_COMM_WORLD;
}

void team_free(void)
{
    if (team.comm != MPI_COMM_NULL && team.comm != MPI_COMM_WORLD && team.comm != MPI_COMM_SELF)
        MPI_Comm_free(&team.comm);
}

int team_own_id(const struct team *of)
{
    return 2 * of->rank + of->side;
}

int team_peer_id(const struct team *of, int peer)
{
    return 2 * peer + (of->is_inter && !of->side);
}

struct root team_draw_root(const struct team *of)
{
    const bool is_remote = of->is_inter && of->side != roll("root's side", 2);
    const int rank = roll("root", is_remote ? of->peers : of->size);
    struct root root = {rank, !is_remote && rank == of->rank, is_remote || !of->is_inter};
    if (!root.is_served)
        root.argument = root.is_here ? MPI_ROOT : MPI_PROC_NULL;
    tell("the root is %s", root.is_served ? text_of("%d", rank)
                           : root.is_here ? "MPI_ROOT"
                                          : "MPI_PROC_NULL");
    return root;
}
