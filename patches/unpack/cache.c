#include "patches/unpack/cache.h"

#include "patches/unpack/compile.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct record {
    const struct opal_object *datatype;
    struct shape shape;
    UT_hash_handle hh;
};

/* A way to a record that takes no lock. A slot changes hands only after its datatype is
 * destroyed, which cannot happen to one that a reader is unpacking. */
struct slot {
    _Atomic(const struct opal_object *) datatype;
    struct shape *shape;
    const struct opal_object *met_once; /* has no record yet; under the lock */
};

enum { SLOT_BITS = 8 };

static struct slot slots[1 << SLOT_BITS];
static struct record *records;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static opal_destructor *library_destructor;

static struct slot *slot_of(const struct opal_object *datatype)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;

    return &slots[(uintptr_t)datatype * golden_ratio >> (64 - SLOT_BITS)];
}

static void release(struct record *record)
{
    shape_release(&record->shape);
    free(record);
}

static void forget_and_destruct(struct opal_object *datatype)
{
    struct slot *const slot = slot_of(datatype);
    struct record *record;

    pthread_mutex_lock(&lock);
    if (slot->datatype == datatype)
        slot->datatype = NULL;
    if (slot->met_once == datatype)
        slot->met_once = NULL;
    HASH_FIND_PTR(records, &datatype, record);
    if (record) {
        HASH_DEL(records, record);
        release(record);
    }
    pthread_mutex_unlock(&lock);
    library_destructor(datatype);
}

/* A datatype can outlive MPI_Type_free, and the library has some that no MPI call ever names. The
 * last release is inline code, so the one place to see it is the class's table of destructors. */
static void watch_destruction(const struct opal_layout *layout,
                              const struct opal_datatype *datatype)
{
    if (datatype->flags & OPAL_PREDEFINED) /* static, and its class may have no table */
        return;
    if (library_destructor != layout->destruct_datatype)
        library_destructor = layout->destruct_datatype;
    for (opal_destructor **entry = datatype->object.class->destructors; *entry; entry++)
        if (*entry == library_destructor)
            __atomic_store_n(entry, forget_and_destruct, __ATOMIC_RELEASE);
}

static struct record *add_record(const struct opal_layout *layout,
                                 const struct opal_convertor *convertor)
{
    struct record *const record = malloc(sizeof *record);

    if (!record || !shape_compile(&record->shape, layout, convertor->description)) {
        free(record);
        return NULL;
    }
    record->datatype = &convertor->datatype->object;
    HASH_ADD_PTR(records, datatype, record);
    if (!record->hh.tbl) {
        release(record);
        return NULL;
    }
    return record;
}

static __attribute__((noinline)) struct shape *look_up(const struct opal_layout *layout,
                                                       const struct opal_convertor *convertor)
{
    const struct opal_object *const datatype = &convertor->datatype->object;
    struct slot *const slot = slot_of(datatype);
    const int saved_errno = errno;
    struct record *record;

    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(records, &datatype, record);
    if (!record) {
        watch_destruction(layout, convertor->datatype);
        if (!slot->met_once && convertor->position == 0)
            slot->met_once = datatype;
        else
            record = add_record(layout, convertor);
    }
    if (record && !slot->datatype) {
        slot->shape = &record->shape;
        slot->datatype = datatype;
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
    return record ? &record->shape : NULL;
}

struct shape *cached_shape(const struct opal_layout *layout, const struct opal_convertor *convertor)
{
    const struct opal_object *const datatype = &convertor->datatype->object;
    const struct slot *const slot = slot_of(datatype);

    if (atomic_load_explicit(&slot->datatype, memory_order_acquire) == datatype)
        return slot->shape;
    return look_up(layout, convertor);
}
