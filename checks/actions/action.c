#include "checks/actions/action.h"

static void read_message(struct action *action, mpi_comm comm, int source, int recvtag, int dest,
                         int sendtag)
{
    *action = (struct action){action->symbol, action->site, comm, source, recvtag, dest, sendtag};
}

static void read_aimed(struct action *action, const void *object, int dest)
{
    action->object = object;
    action->dest = dest;
}

static const void *object_of(const struct call *call)
{
    switch (call->symbol->family) {
    case FAMILY_comm_make:
        return AS(comm_make, call)->comm;
    case FAMILY_comm_join:
        return AS(comm_join, call)->comm;
    case FAMILY_comm_meet:
        return AS(comm_meet, call)->comm;
    case FAMILY_topology:
        return AS(topology, call)->comm;
    case FAMILY_cart_sub:
        return AS(cart_sub, call)->comm;
    case FAMILY_window_make:
        return AS(window_make, call)->comm;
    case FAMILY_file_read:
        return AS(file_read, call)->file;
    case FAMILY_file_write:
        return AS(file_write, call)->file;
    case FAMILY_file_access:
        return AS(file_access, call)->file;
    case FAMILY_file_wait:
        return AS(file_wait, call)->file;
    case FAMILY_atomicity:
        return AS(atomicity, call)->file;
    case FAMILY_comm_end:
        return AS(comm_end, call)->comm ? mpi_comm_load(AS(comm_end, call)->comm, 0) : NULL;
    case FAMILY_file: {
        const struct file_call *file = AS(file, call);
        if (call->symbol->function == CALL_File_open)
            return file->comm;
        return file->handle ? *file->handle : file->file;
    }
    default:
        return NULL;
    }
}

void action_read(const struct call *call, struct action *action)
{
    action->symbol = call->symbol;
    switch (call->symbol->family) {
    case FAMILY_point_to_point:
        action_read_as(FAMILY_point_to_point, call, action);
        break;
    case FAMILY_collective:
        action_read_as(FAMILY_collective, call, action);
        break;
    case FAMILY_reduce:
        action_read_as(FAMILY_reduce, call, action);
        break;
    case FAMILY_probe: {
        const struct probe_call *own = AS(probe, call);
        read_message(action, own->comm, own->source, own->recvtag, 0, 0);
        break;
    }
    case FAMILY_partitioned: {
        const struct partitioned_call *own = AS(partitioned, call);
        read_message(action, own->comm, own->peer, own->tag, own->peer, own->tag);
        break;
    }
    case FAMILY_epoch: {
        const struct epoch_call *own = AS(epoch, call);
        read_aimed(action, own->handle ? mpi_win_load(own->handle, 0) : own->window, own->target);
        break;
    }
    case FAMILY_transfer:
        read_aimed(action, AS(transfer, call)->window, AS(transfer, call)->target);
        break;
    case FAMILY_plain_transfer:
        read_aimed(action, AS(plain_transfer, call)->window, AS(plain_transfer, call)->target);
        break;
    case FAMILY_accumulate:
        read_aimed(action, AS(accumulate, call)->window, AS(accumulate, call)->target);
        break;
    case FAMILY_fetch:
        read_aimed(action, AS(fetch, call)->window, AS(fetch, call)->target);
        break;
    case FAMILY_swap:
        read_aimed(action, AS(swap, call)->window, AS(swap, call)->target);
        break;
    default:
        action->object = object_of(call);
        break;
    }
}

bool makes_request(const struct symbol *symbol)
{
    return symbol->family != FAMILY_accumulate || symbol->function == CALL_Raccumulate ||
           symbol->function == CALL_Rget_accumulate;
}

struct mpi_request_cell *request_place(const struct call *call)
{
    switch (call->symbol->family) {
    case FAMILY_point_to_point:
        return AS(point_to_point, call)->request;
    case FAMILY_matched:
        return AS(matched, call)->request;
    case FAMILY_collective:
        return AS(collective, call)->request;
    case FAMILY_reduce:
        return AS(reduce, call)->request;
    case FAMILY_comm_make:
        return AS(comm_make, call)->request;
    case FAMILY_file_read:
        return AS(file_read, call)->request;
    case FAMILY_file_write:
        return AS(file_write, call)->request;
    case FAMILY_file_access:
        return AS(file_access, call)->request;
    case FAMILY_transfer:
        return AS(transfer, call)->request;
    case FAMILY_accumulate:
        return AS(accumulate, call)->request;
    case FAMILY_partitioned:
        return AS(partitioned, call)->request;
    case FAMILY_user_request:
        return AS(user_request, call)->request;
    default:
        return NULL;
    }
}
