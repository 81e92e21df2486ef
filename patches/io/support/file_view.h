/* Where the data of a file's view lies. A "data byte" is counted in the view, without its holes. */
#pragma once

#include "shim/mpi/typemap.h"

struct file_view {
    mpi_offset displacement;
    mpi_count etype_size;
    struct typemap *tile; /* the filetype */
};

/* False, with no error raised, for a null file, one that is accessed sequentially, and one in
 * external32, where an element may not have the size that it has in memory. */
bool file_view_read(struct file_view *view, mpi_file file);
void file_view_release(struct file_view *view);

/* How many data bytes a file of this size holds. */
mpi_count file_view_data_in(const struct file_view *view, mpi_offset file_size);

/* The place in the file of a data byte, in a view that is not empty. */
mpi_offset file_view_locate(const struct file_view *view, mpi_count data_byte);
