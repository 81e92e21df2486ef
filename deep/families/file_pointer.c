/* Seeking in a view, and turning its offsets into bytes. */
#include "deep/families/families.h"
#include "deep/support/view.h"

#include <stdio.h>

static void seek(const struct view *view, bool is_shared, long offset, int whence, long wanted)
{
    MPI_Offset position;
    tell("it seeks by %ld from %s", offset,
         whence == MPI_SEEK_SET   ? "MPI_SEEK_SET"
         : whence == MPI_SEEK_CUR ? "MPI_SEEK_CUR"
                                  : "MPI_SEEK_END");
    if (is_shared) {
        MPI_File_seek_shared(view->file, offset, whence);
        MPI_File_get_position_shared(view->file, &position);
        MPI_Barrier(view->team->comm);
    } else {
        MPI_File_seek(view->file, offset, whence);
        MPI_File_get_position(view->file, &position);
    }
    expect("the position", position, wanted);
}

/* The end is the first offset of the view after the file's last byte. */
static void seek_about(const struct view *view, bool is_shared, long slots)
{
    const long first = roll("first", 50), step = roll("step", 20) - first / 2;
    const long end = view_end(view, slots),
               back = roll("back", 2) ? roll("how far", (int)end + 1) : 0;
    seek(view, is_shared, first, MPI_SEEK_SET, first);
    seek(view, is_shared, step, MPI_SEEK_CUR, first + step);
    if (draws(FEATURE_PAST_END, 70))
        seek(view, is_shared, -back, MPI_SEEK_END, end - back);
}

static void get_byte_offset(const struct view *view)
{
    const long offset = roll("offset", 1000) * (draws(FEATURE_SIZE, 50) ? 10000019L : 1);
    MPI_Offset bytes;
    tell("the offset is %ld", offset);
    MPI_File_get_byte_offset(view->file, offset, &bytes);
    expect("the byte offset", bytes,
           view_slot(view, view->team->rank, offset) * view->element->extent);
}

/* A rank's part of a large array may be many gigabytes, which no test can afford to write. */
static void get_byte_offset_in_rows(const struct view *view)
{
    const int size = view->element->extent, length = (1 << 28) / size, rows = 2 + roll("rows", 30);
    const long offset = (long)roll("row", 2 * rows) * length + roll("column", length);
    MPI_Datatype filetype;
    MPI_Offset bytes;
    tell("the view then becomes vector(%d, %d, %d, %s), and the offset %ld", rows, length,
         2 * length, view->element->name, offset);
    MPI_Type_vector(rows, length, 2 * length, view->element->handle, &filetype);
    MPI_Type_commit(&filetype);
    MPI_File_set_view(view->file, 0, view->element->handle, filetype, "native", MPI_INFO_NULL);
    MPI_Type_free(&filetype);
    MPI_File_get_byte_offset(view->file, offset, &bytes);
    const long row = offset / length;
    expect("the byte offset", bytes, ((2 * row - row / rows) * length + offset % length) * size);
}

void file_pointer_case(void)
{
    enum call { SEEK, SEEK_SHARED, BYTE_OFFSET };
    static const char *const names[] = {"MPI_File_seek", "MPI_File_seek_shared",
                                        "MPI_File_get_byte_offset"};
    const enum call call = (enum call)roll("call", COUNT_OF(names));
    const struct motif *motif = motif_of(element_draw(SORT_ANY & ~SORT_PAIR, 0));
    if (!case_announce(names[call]))
        return;
    struct view view =
        view_draw(team_draw(false), motif, 24, call == SEEK_SHARED ? VIEWS_EQUAL : VIEWS_UNRELATED);
    const long slots = roll("slots", 500);
    view_open(&view, slots, (struct data){.key = 0}, false, false);
    if (call == BYTE_OFFSET)
        get_byte_offset(&view);
    else
        seek_about(&view, call == SEEK_SHARED, slots);
    if (call == BYTE_OFFSET && draws(FEATURE_SIZE, 50))
        get_byte_offset_in_rows(&view);
    view_close(&view);
    if (view.team->rank == 0)
        remove(view.path);
}
