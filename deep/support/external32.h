/* The standard's portable format. */
#pragma once

#include "deep/support/data.h"

long external32_size(const struct motif *motif, int amount);

/* The bytes of so many motifs of the data, which must be portable. */
unsigned char *external32_of(const struct motif *motif, int amount, struct data data);
