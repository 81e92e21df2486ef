/* The library's own functions, made safe for a convertor that the engine has moved. */
#pragma once

#include "shim/libraries/abi/opal_convertor.h"

#include <sys/uio.h>

int hand_over_unpack(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                     size_t *bytes);
int hand_over_raw(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                  size_t *bytes);
int hand_over_seek(struct opal_convertor *convertor, size_t *position);
