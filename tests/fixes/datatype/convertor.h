/* Open MPI's convertor, driven as its transports drive it. conda-forge's packages lack the
 * internal headers, so the few declarations stand here, apart from the library's own. */
#pragma once

#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/uio.h>

struct object_class {
    const void *name, *parent, *construct;
    void (*destruct)(void *);
    int initialized, depth;
    const void *constructors, *destructors;
    size_t size;
};

struct convertor {
    const struct object_class *class;
    int32_t references, padding;
    uint32_t remote_arch, flags;
};

enum { CONVERTOR_CUDA = 0x400000, CONVERTOR_COMPLETED = 0x8000000 };

extern int32_t opal_local_arch;
struct convertor *opal_convertor_create(int32_t arch, int32_t mode);
int opal_convertor_prepare_for_recv(struct convertor *, MPI_Datatype, size_t count, void *buffer);
int opal_convertor_prepare_for_send(struct convertor *, MPI_Datatype, size_t count, void *buffer);
int opal_convertor_clone(const struct convertor *, struct convertor *copy, int32_t with_stack);
int opal_convertor_set_position_nocheck(struct convertor *, size_t *position);
int opal_convertor_unpack(struct convertor *, struct iovec *, uint32_t *count, size_t *bytes);
int opal_convertor_raw(struct convertor *, struct iovec *, uint32_t *count, size_t *bytes);

static inline struct convertor *convertor_to_receive(void *buffer, int count, MPI_Datatype type)
{
    struct convertor *convertor = opal_convertor_create(opal_local_arch, 0);
    opal_convertor_prepare_for_recv(convertor, type, (size_t)count, buffer);
    return convertor;
}

static inline void convertor_free(struct convertor *convertor)
{
    convertor->class->destruct(convertor);
    free(convertor);
}

/* What the inline opal_convertor_set_position does for a new position inside the message. */
static inline void convertor_seek(struct convertor *convertor, size_t position)
{
    convertor->flags &= ~(uint32_t)CONVERTOR_COMPLETED;
    opal_convertor_set_position_nocheck(convertor, &position);
}

static inline int convertor_unpack(struct convertor *convertor, void *fragment, size_t length)
{
    struct iovec iov = {fragment, length};
    uint32_t count = 1;
    return opal_convertor_unpack(convertor, &iov, &count, &length);
}
