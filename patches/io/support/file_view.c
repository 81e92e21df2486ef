#include "patches/io/support/file_view.h"

/* MPI_MAX_DATAREP_STRING, in every ABI. */
enum { DATAREP_ROOM = 128 };

bool file_view_read(struct file_view *view, mpi_file file)
{
    char datarep[DATAREP_ROOM + 1];
    mpi_type etype, filetype;
    int mode;
    *view = (struct file_view){0};
    if (!file || file == MPI_FILE_NULL || mpi_File_get_amode(file, &mode) != MPI_SUCCESS ||
        (mode & MPI_MODE_SEQUENTIAL) ||
        mpi_File_get_view(file, &view->displacement, &etype, &filetype, datarep) != MPI_SUCCESS)
        return false;
    mpi_Type_size_x(etype, &view->etype_size);
    view->tile = strcasecmp(datarep, "external32") == 0 ? NULL : typemap_read(filetype);
    type_release(etype);
    type_release(filetype);
    if (view->tile && view->etype_size > 0 && (view->tile->size == 0 || view->tile->extent > 0))
        return true;
    file_view_release(view);
    return false;
}

void file_view_release(struct file_view *view)
{
    typemap_free(view->tile);
    view->tile = NULL;
}

/* A place and the data bytes before it, of which a walk is given one and finds the other. */
struct place {
    mpi_offset offset;
    mpi_count data;
};

static bool count_up_to_offset(const struct typemap_run *run, void *context)
{
    struct place *place = context;
    const mpi_count length = run->count * run->element_size, room = place->offset - run->offset;
    if (room > 0)
        place->data += length < room ? length : room;
    return length <= room;
}

mpi_count file_view_data_in(const struct file_view *view, mpi_offset file_size)
{
    const struct typemap *tile = view->tile;
    const mpi_offset room = file_size - view->displacement;
    if (room <= 0 || tile->size == 0)
        return 0;
    const mpi_count whole = room < tile->end ? 0 : (room - tile->end) / tile->extent + 1;
    struct place end = {room - whole * tile->extent, whole * tile->size};
    typemap_walk(tile, end.offset / tile->extent + 1, count_up_to_offset, &end);
    return end.data;
}

static bool skip_data(const struct typemap_run *run, void *context)
{
    struct place *place = context;
    place->offset = run->offset + place->data;
    place->data -= run->count * run->element_size;
    return place->data >= 0;
}

mpi_offset file_view_locate(const struct file_view *view, mpi_count data_byte)
{
    struct place place = {.data = data_byte % view->tile->size};
    typemap_walk(view->tile, 1, skip_data, &place);
    return view->displacement + data_byte / view->tile->size * view->tile->extent + place.offset;
}
