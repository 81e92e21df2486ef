#include "patches/io/support/open_file.h"

#include <stdlib.h>

static void forget_view(struct open_file *open)
{
    struct file_view *const view = atomic_exchange(&open->view, NULL);
    if (view)
        file_view_release(view);
    free(view);
    open->held = 0;
    open->position = PLACE_UNKNOWN;
}

static void release(struct record *record)
{
    forget_view((struct open_file *)record);
    free(((struct open_file *)record)->origin.path);
}

const struct record_type open_files = {KIND_FILE, sizeof(struct open_file), .free = release};

int open_file_follow(struct file_call *call, const struct step *next)
{
    const unsigned function = call->symbol->function;
    const int error = pass_on(call, next);
    struct open_file *const open = open_file_of(call->file);
    if (function == CALL_File_open && error == MPI_SUCCESS && !(call->amode & MPI_MODE_WRONLY) &&
        !open_file_of(*call->handle)) {
        const struct open_file opened = {.origin = file_origin_of(call), .position = PLACE_UNKNOWN};
        if (!record_add(&open_files, *call->handle, &opened.record))
            free(opened.origin.path);
    } else if (open && function == CALL_File_set_view) {
        forget_view(open);
    } else if (open && function == CALL_File_set_size) {
        open->held = 0;
    } else if (open && function == CALL_File_seek) {
        open->position =
            error == MPI_SUCCESS && call->whence == MPI_SEEK_SET ? call->offset : PLACE_UNKNOWN;
    }
    return error;
}

int open_file_follow_write(struct file_write_call *call, const struct step *next)
{
    struct open_file *const open = open_file_of(call->file);
    if (open)
        open->position = PLACE_UNKNOWN;
    return pass_on(call, next);
}

const struct file_view *open_file_view(struct open_file *open)
{
    struct file_view *view = open->view ? NULL : malloc(sizeof *view), *none = NULL;
    if (view) {
        file_view_read(view, (mpi_file)open->record.handle);
        if (!atomic_compare_exchange_strong(&open->view, &none, view)) {
            file_view_release(view);
            free(view);
        }
    }
    view = open->view;
    return view && view->tile && view->tile->size > 0 ? view : NULL;
}

mpi_count open_file_begin_read(struct open_file *open, const struct file_read_call *call,
                               mpi_count bytes)
{
    const struct file_view *view = open_file_view(open);
    if (!view)
        return PLACE_UNKNOWN;

    const unsigned function = call->symbol->function;
    mpi_offset offset = call->offset;
    if (function == CALL_File_read || function == CALL_File_read_all ||
        function == CALL_File_read_all_begin) {
        offset = open->position;
        if (offset == PLACE_UNKNOWN && mpi_File_get_position(call->file, &offset) != MPI_SUCCESS)
            return PLACE_UNKNOWN;
        open->position = offset + bytes / view->etype_size;
    }
    mpi_count start;
    return offset < 0 || __builtin_mul_overflow(offset, view->etype_size, &start) ? PLACE_UNKNOWN
                                                                                  : start;
}

const char *open_file_measure(struct open_file *open, struct read_span *span)
{
    const char *doubt = NULL;
    if (span->start != PLACE_UNKNOWN && span->held < span->bytes &&
        span->bytes > open->held - span->start) {
        const mpi_offset size = file_size_of((mpi_file)open->record.handle, &open->origin);
        open->held = size < 0 ? 0 : file_view_data_in(open->view, size);
        const mpi_count held = open->held - span->start;
        if (held < span->bytes) {
            open->position = PLACE_UNKNOWN; /* the libraries differ on where it is left */
            if (file_ends_at(&open->origin, size, &doubt)) {
                span->held = held > span->held ? held : span->held;
                return NULL;
            }
        }
    }
    span->held = span->bytes;
    return doubt;
}
