/* Putting right the count of a read that has met the end of its file. */
#pragma once

#include "patches/io/support/open_file.h"
#include "shim/catalogue/fix.h"

/* The file is measured before a read and after it, and the larger size counts: another rank may
 * write on its way into a collective read, or cut the file on its way out. */
bool read_is_short(struct open_file *open, struct read_span *span, const struct fix *fix);

void read_cut_count(const struct read_span *span, mpi_status *status, const struct fix *fix);

/* Measure again and cut the count when the request completes. */
void read_cut_later(mpi_request request, mpi_file file, const struct read_span *span,
                    const struct fix *fix);
