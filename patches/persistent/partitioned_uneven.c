/* part/persist makes one persistent request for each of the sender's partitions, once the two sides
 * have met. It does that through the PML's table, where each of them is put right. We know its
 * calls by their datatype, which is a new one that nothing else uses. From 5.0.11 on it may receive
 * bytes instead, and we know those calls by their sender, tag and address. */
#include "patches/persistent/support/arrival.h"
#include "patches/support/byte_range.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_pml.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/object_table.h"

#include <pthread.h>
#include <stdlib.h>
#include <utlist.h>

extern const struct fix partitioned_uneven;

struct transfer {
    struct record record;
    const void *buffer;
    mpi_type type;
    size_t items; /* in all partitions together */
    size_t made;

    /* The rest is for a receive. */
    const struct partitioned_setup *setup;
    size_t setup_size;
    struct transfer *prev, *next; /* while `prev` is set, it is among the unmet */
    mpi_type *ranges;             /* for each partition: NULL, or a type that we have made */
    size_t range_count;
};

static struct open_mpi_pml *table, original;
static PER_THREAD struct transfer *being_made;

/* The receives that still lack some of their requests. */
static _Atomic(size_t) unmet_count;
static struct transfer *unmet;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void set_unmet(struct transfer *transfer, bool is_unmet)
{
    pthread_mutex_lock(&lock);
    if (is_unmet) {
        DL_PREPEND(unmet, transfer);
        unmet_count++;
    } else if (transfer->prev) {
        DL_DELETE(unmet, transfer);
        transfer->prev = NULL;
        unmet_count--;
    }
    pthread_mutex_unlock(&lock);
}

static void forget(struct record *record)
{
    struct transfer *const transfer = (struct transfer *)record;
    set_unmet(transfer, false);
    for (size_t i = 0; i < transfer->range_count; i++)
        if (transfer->ranges[i])
            mpi_Type_free(&transfer->ranges[i]);
    free(transfer->ranges);
}

static const struct record_type transfers = {KIND_DATATYPE, sizeof(struct transfer),
                                             .free = forget};

static int note_setup(void *buffer, size_t count, mpi_type type, int source, int tag, mpi_comm comm,
                      mpi_request *request)
{
    if (UNLIKELY(being_made) && !being_made->setup && count > sizeof *being_made->setup) {
        being_made->setup = buffer;
        being_made->setup_size = count;
        set_unmet(being_made, true);
    }
    return original.irecv(buffer, count, type, source, tag, comm, request);
}

static struct transfer *receiver_of_bytes(const void *buffer, size_t bytes, int source, int tag)
{
    struct transfer *at;
    pthread_mutex_lock(&lock);
    for (at = unmet; at; at = at->next)
        if (buffer == displaced(at->buffer, (mpi_count)(at->made * bytes)) &&
            source == at->setup->world_rank && tag - at->setup->first_tag == (int)at->made &&
            bytes * at->setup->partitions == at->items * opal_type_of(at->type)->size)
            break;
    pthread_mutex_unlock(&lock);
    return at;
}

struct partition {
    void *place;
    size_t count;
    mpi_type type;
};

/* Its type is MPI_DATATYPE_NULL without memory. */
static struct partition partition_of(struct transfer *transfer, size_t index)
{
    mpi_type type = transfer->type;
    const size_t partitions = transfer->setup->partitions, size = opal_type_of(type)->size;
    const size_t bytes = transfer->items * size / partitions, first = index * bytes;
    void *const item = displaced(transfer->buffer, (mpi_count)(first / size) * extent_of(type));
    if (bytes % size == 0)
        return (struct partition){item, bytes / size, type};
    if (open_mpi_is_contiguous((mpi_count)transfer->items, type))
        return (struct partition){
            displaced(transfer->buffer, opal_type_of(type)->true_lb + (mpi_count)first), bytes,
            MPI_BYTE};
    if (!transfer->ranges && (transfer->ranges = calloc(partitions, sizeof(mpi_type))))
        transfer->range_count = partitions;
    if (!transfer->ranges || index >= transfer->range_count)
        return (struct partition){item, 1, MPI_DATATYPE_NULL};
    mpi_type range = byte_range_type(type, (mpi_count)(first % size), (mpi_count)bytes);
    if (range != MPI_DATATYPE_NULL)
        transfer->ranges[index] = range;
    return (struct partition){item, 1, range};
}

static int receive_partition(void *buffer, size_t count, mpi_type type, int source, int tag,
                             mpi_comm comm, mpi_request *request)
{
    struct transfer *const transfer = type == MPI_BYTE && unmet_count
                                          ? receiver_of_bytes(buffer, count, source, tag)
                                          : (struct transfer *)record_find(&transfers, type);
    if (!transfer || !transfer->setup || !transfer->setup->partitions)
        return original.irecv_init(buffer, count, type, source, tag, comm, request);
    const struct partition right = partition_of(transfer, transfer->made++);
    if (transfer->made == transfer->setup->partitions)
        set_unmet(transfer, false);
    if (right.type == MPI_DATATYPE_NULL)
        fix_give_up(&partitioned_uneven, "there is no memory to describe a partition");
    else if ((right.place != buffer || right.count != count || right.type != type) &&
             fix_engage(&partitioned_uneven))
        return original.irecv_init(right.place, right.count, right.type, source, tag, comm,
                                   request);
    return original.irecv_init(buffer, count, type, source, tag, comm, request);
}

static int send_partition(const void *buffer, size_t count, mpi_type type, int destination, int tag,
                          int mode, mpi_comm comm, mpi_request *request)
{
    struct transfer *const transfer = (struct transfer *)record_find(&transfers, type);
    if (transfer) {
        const void *place =
            displaced(transfer->buffer, (mpi_count)(transfer->made++ * count) * extent_of(type));
        if (place != buffer && fix_engage(&partitioned_uneven))
            buffer = place;
    }
    return original.isend_init(buffer, count, type, destination, tag, mode, comm, request);
}

/* Not at the start, so that other programs pay nothing. */
static void enter_table(void)
{
    const struct open_mpi_pml now = *table;
    if (now.irecv != note_setup && now.irecv_init != receive_partition &&
        now.isend_init != send_partition)
        original = now;
    __atomic_store_n(&table->irecv, note_setup, __ATOMIC_RELEASE);
    __atomic_store_n(&table->irecv_init, receive_partition, __ATOMIC_RELEASE);
    __atomic_store_n(&table->isend_init, send_partition, __ATOMIC_RELEASE);
}

static void follow_arrivals(const struct partitioned_call *call, const struct transfer *transfer)
{
    if (transfer->setup && arrival_follow(mpi_request_load(call->request, 0), call->partitions,
                                          transfer->setup, transfer->setup_size))
        fix_arm(&partitioned_uneven);
    else
        fix_give_up(&partitioned_uneven, "the receive cannot be followed");
}

static int answer(struct partition_call *call, const struct step *next)
{
    return arrival_answer(call, next, &partitioned_uneven);
}

static int mark(struct partitioned_call *call, const struct step *next)
{
    mpi_type marked;
    if (call->peer == MPI_PROC_NULL || call->partitions <= 0 || call->count <= 0 ||
        !open_mpi_is_committed(call->datatype) || opal_type_of(call->datatype)->size == 0 ||
        mpi_Type_contiguous(1, call->datatype, &marked) != MPI_SUCCESS)
        return pass_on(call, next);
    enter_table();
    mpi_Type_commit(&marked);
    const struct transfer transfer = {.buffer = call->buffer,
                                      .type = marked,
                                      .items = (size_t)call->partitions * (size_t)call->count};
    struct record *const record = record_add(&transfers, marked, &transfer.record);
    being_made = call->symbol->function == CALL_Precv_init ? (struct transfer *)record : NULL;
    call->datatype = marked;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && being_made)
        follow_arrivals(call, being_made);
    being_made = NULL;
    mpi_Type_free(&marked);
    return error;
}

static const char *find_table(void)
{
    table = library_variable(library_of(API_MPI), "mca_pml");
    return table ? op_layout_check() : "the library hides a table that this fix needs";
}

const struct fix partitioned_uneven = {
    .id = "partitioned-uneven",
    .summary = "Partitioned data is misplaced, or reported too early, if the two sides differ or "
               "a datatype has gaps",
    .cause = "Open MPI finds a partition by the size of the datatype, and not by its extent. "
             "Before 5.0.11 the receiver also uses the sender's count with its own datatype, and "
             "from then on it receives plain bytes if the two datatypes differ in size. "
             "MPI_Parrived asks for the wrong partitions if the sides have different numbers.",
    .repair = "Each partition gets the right address and count, and MPI_Parrived looks at the "
              "right ones. The messages stay the same.",
    .calls = "MPI_Psend_init MPI_Precv_init MPI_Parrived",
    .upstream = "https://github.com/open-mpi/ompi/commit/bcf1d5b9ec",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_PART_PERSIST, NEED_RELEASE_BUILD),
    .after_start = find_table,
    .hooks = HOOKS(ON_FAMILY(partitioned, mark)),
    .late_hooks = HOOKS(ON(Parrived, answer)),
};
