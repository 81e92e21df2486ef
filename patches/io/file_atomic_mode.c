#include "calls/mpi.h"
#include "patches/io/support/aio_queue.h"
#include "patches/io/support/ompio_fix.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>

extern const struct fix file_atomic_mode;

static any_fn originals[OMPIO_IPWRITEV + 1];

/* We lock a range's image far beyond any data, so that ompio's and the program's own locks on the
 * data neither stop us nor are released by us. */
static const off_t IMAGE = INT64_C(1) << 62;

/* F_OFD_GETLK and F_OFD_SETLK, which older headers lack. Such a lock is not merged with the ones
 * that the process has. */
enum { ASK_FOR_HOLDER = 36, SET_OWN_LOCK };

/* Never waits for a lock that is not one of ours: its holder may be waiting for this call. */
static const char *take_image(int descriptor, const struct flock *lock)
{
    while (fcntl(descriptor, SET_OWN_LOCK, lock) != 0) {
        struct flock holder = *lock;
        if ((errno != EAGAIN && errno != EACCES) || fcntl(descriptor, ASK_FOR_HOLDER, &holder) != 0)
            return "the file system has no locks";
        if (holder.l_type != F_UNLCK && holder.l_start < IMAGE)
            return "the program has locked the whole file";
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
    return NULL;
}

/* On NFS, ompio itself waits for the whole file before each piece. We do so once instead. */
static const char *take_whole_file(int descriptor, struct flock *lock)
{
    lock->l_start = lock->l_len = 0;
    while (fcntl(descriptor, F_SETLKW, lock) != 0)
        if (errno != EINTR)
            return "the file system has no locks";
    return NULL;
}

static ssize_t run(enum ompio_entry entry, struct ompio_file *file, struct ompio_request *request)
{
    return request ? ((ompio_start *)originals[entry])(file, request)
                   : ((ompio_transfer *)originals[entry])(file);
}

static ssize_t run_locked(enum ompio_entry entry, struct ompio_file *file,
                          struct ompio_request *request)
{
    struct ompio_state *const state = ompio_state_of(file);
    if (!ompio_state_for(&file_atomic_mode, file) || !state->is_atomic || state->piece_count <= 0 ||
        !fix_engage(&file_atomic_mode))
        return run(entry, file, request);

    const struct ompio_piece *first = state->pieces, *last = &first[state->piece_count - 1];
    struct flock lock = {.l_type = entry >= OMPIO_PWRITEV ? F_WRLCK : F_RDLCK,
                         .l_whence = SEEK_SET,
                         .l_start = IMAGE + first->offset % IMAGE,
                         .l_len = last->offset + (off_t)last->length - first->offset};
    const int32_t flags = state->flags;
    const bool is_whole = flags & OMPIO_FLAG_LOCK_ENTIRE_FILE;
    int host_errno = errno;
    const char *refusal =
        is_whole ? take_whole_file(file->descriptor, &lock) : take_image(file->descriptor, &lock);
    errno = host_errno;
    if (refusal) {
        fix_give_up(&file_atomic_mode, refusal);
        return run(entry, file, request);
    }
    if (is_whole)
        state->flags = (flags & ~OMPIO_FLAG_LOCK_ENTIRE_FILE) | OMPIO_FLAG_LOCK_NEVER;
    const ssize_t result = run(entry, file, request);
    state->flags = flags;
    if (request)
        aio_queue_drain(file->descriptor);
    host_errno = errno;
    lock.l_type = F_UNLCK;
    fcntl(file->descriptor, is_whole ? F_SETLK : SET_OWN_LOCK, &lock);
    errno = host_errno;
    return result;
}

static ssize_t read_locked(struct ompio_file *file)
{
    return run_locked(OMPIO_PREADV, file, NULL);
}

static ssize_t write_locked(struct ompio_file *file)
{
    return run_locked(OMPIO_PWRITEV, file, NULL);
}

static ssize_t start_read_locked(struct ompio_file *file, struct ompio_request *request)
{
    return run_locked(OMPIO_IPREADV, file, request);
}

static ssize_t start_write_locked(struct ompio_file *file, struct ompio_request *request)
{
    return run_locked(OMPIO_IPWRITEV, file, request);
}

/* The other fixes are in the table by now, so one lock spans all that they do for an access. */
static int enter_table(struct atomicity_call *call, const struct step *next)
{
    if (call->flag) {
        ompio_replace(OMPIO_PREADV, (any_fn)read_locked, &originals[OMPIO_PREADV]);
        ompio_replace(OMPIO_PWRITEV, (any_fn)write_locked, &originals[OMPIO_PWRITEV]);
        ompio_replace(OMPIO_IPREADV, (any_fn)start_read_locked, &originals[OMPIO_IPREADV]);
        ompio_replace(OMPIO_IPWRITEV, (any_fn)start_write_locked, &originals[OMPIO_IPWRITEV]);
    }
    return pass_on(call, next);
}

const struct fix file_atomic_mode = {
    .id = "file-atomic-mode",
    .summary = "In atomic mode, a read can see a part of another rank's write",
    .cause = "Open MPI's ompio accepts MPI_File_set_atomicity, and ignores it.",
    .repair = "In atomic mode, each access holds a file lock for its range, as in ROMIO and in "
              "later releases. A non-blocking access is carried out before its call returns.",
    .limits = "Every rank that uses the file needs the fix. Not mended: releases before 4.1, an "
              "access of more than 512 MiB, a non-blocking one of more than 2048 pieces, and a "
              "collective one that ompio divides among several ranks or rounds.",
    .calls = "MPI_File_set_atomicity",
    .upstream = "https://github.com/open-mpi/ompi/issues/11240",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OMPIO),
    .hooks = HOOKS(ON(File_set_atomicity, enter_table)),
};
