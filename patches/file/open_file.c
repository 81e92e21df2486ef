#include "patches/file/open_file.h"

#include "patches/file/file_view.h"

#include <pthread.h>
#include <stdlib.h>

struct open_file {
    struct open_file *next;
    mpi_file file;
    bool view_was_read;
    struct file_view view; /* without a tile where we cannot tell places */
    mpi_count held;        /* the file holds at least this much */
    mpi_offset position;   /* in etypes */
    mpi_count split_start;
};

static struct open_file *open_files;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct open_file **link_to(mpi_file file)
{
    struct open_file **link = &open_files;
    while (*link && (*link)->file != file)
        link = &(*link)->next;
    return link;
}

static void forget_view(struct open_file *open)
{
    file_view_release(&open->view);
    *open = (struct open_file){open->next, open->file, .position = PLACE_UNKNOWN,
                               .split_start = PLACE_UNKNOWN};
}

static void add(mpi_file file)
{
    struct open_file *open = calloc(1, sizeof *open);
    if (!open)
        return;
    open->file = file;
    forget_view(open);
    pthread_mutex_lock(&lock);
    open->next = open_files;
    open_files = open;
    pthread_mutex_unlock(&lock);
}

static void drop(mpi_file file)
{
    pthread_mutex_lock(&lock);
    struct open_file **link = link_to(file), *open = *link;
    if (open) {
        *link = open->next;
        file_view_release(&open->view);
        free(open);
    }
    pthread_mutex_unlock(&lock);
}

static void note_change(const struct file_call *call, int error)
{
    pthread_mutex_lock(&lock);
    struct open_file *open = *link_to(call->file);
    if (open && call->symbol->function == CALL_File_set_view)
        forget_view(open);
    else if (open && call->symbol->function == CALL_File_set_size)
        open->held = 0;
    else if (open && call->symbol->function == CALL_File_seek)
        open->position =
            error == MPI_SUCCESS && call->whence == MPI_SEEK_SET ? call->offset : PLACE_UNKNOWN;
    pthread_mutex_unlock(&lock);
}

int open_file_follow(struct file_call *call, const struct step *next)
{
    if (call->symbol->function == CALL_File_close && call->handle)
        drop(*call->handle);
    const int error = pass_on(call, next);
    if (call->symbol->function != CALL_File_open)
        note_change(call, error);
    else if (error == MPI_SUCCESS && !strstr(call->filename, "/dev/zero")) /* endless, of size 0 */
        add(*call->handle);
    return error;
}

void open_file_lose_position(mpi_file file)
{
    pthread_mutex_lock(&lock);
    struct open_file *open = *link_to(file);
    if (open)
        open->position = PLACE_UNKNOWN;
    pthread_mutex_unlock(&lock);
}

int open_file_follow_write(struct file_write_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    open_file_lose_position(call->file);
    return error;
}

static mpi_count begin_read(struct open_file *open, const struct file_read_call *call,
                            mpi_count bytes)
{
    /* In external32, an element may not have the size that it has in memory. */
    if (!open->view_was_read && file_view_read(&open->view, open->file) && !open->view.native)
        file_view_release(&open->view);
    open->view_was_read = true;
    if (!open->view.tile || open->view.tile->size == 0)
        return PLACE_UNKNOWN;

    const unsigned function = call->symbol->function;
    mpi_offset offset = call->offset;
    if (function == CALL_File_read || function == CALL_File_read_all ||
        function == CALL_File_read_all_begin) {
        offset = open->position;
        if (offset == PLACE_UNKNOWN && mpi_File_get_position(open->file, &offset) != MPI_SUCCESS)
            return PLACE_UNKNOWN;
        open->position = offset + bytes / open->view.etype_size;
    }
    mpi_count start;
    if (offset < 0 || __builtin_mul_overflow(offset, open->view.etype_size, &start))
        return PLACE_UNKNOWN;
    if (function == CALL_File_read_all_begin || function == CALL_File_read_at_all_begin)
        open->split_start = start;
    return start;
}

mpi_count open_file_begin_read(const struct file_read_call *call, mpi_count bytes)
{
    pthread_mutex_lock(&lock);
    struct open_file *open = *link_to(call->file);
    const mpi_count start = open ? begin_read(open, call, bytes) : PLACE_UNKNOWN;
    pthread_mutex_unlock(&lock);
    return start;
}

mpi_count open_file_split_start(mpi_file file)
{
    pthread_mutex_lock(&lock);
    const struct open_file *open = *link_to(file);
    const mpi_count start = open ? open->split_start : PLACE_UNKNOWN;
    pthread_mutex_unlock(&lock);
    return start;
}

mpi_count open_file_holds(mpi_file file, mpi_count start, mpi_count bytes)
{
    mpi_offset size;
    pthread_mutex_lock(&lock);
    struct open_file *open = *link_to(file);
    if (open && open->view.tile && start != PLACE_UNKNOWN && bytes > open->held - start &&
        mpi_File_get_size(file, &size) == MPI_SUCCESS) {
        open->held = file_view_data_in(&open->view, size);
        if (bytes > open->held - start) {
            bytes = open->held > start ? open->held - start : 0;
            open->position = PLACE_UNKNOWN; /* the libraries differ on where it is left */
        }
    }
    pthread_mutex_unlock(&lock);
    return bytes;
}
