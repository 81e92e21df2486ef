#include "patches/datatype/support/unpack/handover.h"

#include "calls/opal.h"
#include "patches/datatype/support/unpack/engine.h"

/* The library builds its stack anew, from the start, when it is asked to go backwards. */
static __attribute__((noinline)) void rebuild_stack(struct opal_convertor *convertor)
{
    size_t position = convertor->position;

    convertor->position = SIZE_MAX;
    convertor->partial_length = 0;
    real_opal_convertor_set_position_nocheck(convertor, &position);
}

int hand_over_unpack(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                     size_t *bytes)
{
    if (UNLIKELY(engine_has_moved(convertor)))
        rebuild_stack(convertor);
    return real_opal_convertor_unpack(convertor, iov, iov_count, bytes);
}

int hand_over_raw(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                  size_t *bytes)
{
    if (UNLIKELY(engine_has_moved(convertor)))
        rebuild_stack(convertor);
    return real_opal_convertor_raw(convertor, iov, iov_count, bytes);
}

int hand_over_seek(struct opal_convertor *convertor, size_t *position)
{
    if (UNLIKELY(engine_has_moved(convertor)))
        convertor->position = SIZE_MAX;
    return real_opal_convertor_set_position_nocheck(convertor, position);
}
