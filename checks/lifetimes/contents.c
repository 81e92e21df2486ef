#include "checks/lifetimes/contents.h"

#include "shim/support/scratch.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, MOST_PIECES = 512 };

struct reader {
    const char *address;
    uint64_t checksum;
    size_t length, piece_count;
    struct iovec pieces[MOST_PIECES];
    uint64_t words[CHUNK_BYTES / sizeof(uint64_t) + 1];
};

static bool read_pieces(struct reader *reader)
{
    const struct iovec room = {reader->words, reader->length};
    const size_t word_count = reader->length / sizeof *reader->words + 1;
    reader->words[word_count - 1] = 0;
    if (process_vm_readv(getpid(), &room, 1, reader->pieces, reader->piece_count, 0) !=
        (ssize_t)reader->length)
        return false;
    for (size_t i = 0; i < word_count; i++) {
        reader->checksum = (reader->checksum ^ reader->words[i]) * 0x9e3779b97f4a7c15U;
        reader->checksum ^= reader->checksum >> 32;
    }
    reader->length = reader->piece_count = 0;
    return true;
}

static bool add_run(const struct typemap_run *run, void *context)
{
    struct reader *const reader = context;
    uintptr_t start = (uintptr_t)reader->address + (uintptr_t)run->offset;
    for (size_t left = (size_t)(run->count * run->element_size); left > 0;) {
        const size_t room = CHUNK_BYTES - reader->length, length = left < room ? left : room;
        reader->pieces[reader->piece_count++] = (struct iovec){(void *)start, length};
        reader->length += length;
        start += length;
        left -= length;
        if ((length == room || reader->piece_count == MOST_PIECES) && !read_pieces(reader))
            return false;
    }
    return true;
}

bool contents_checksum(const struct contents *contents, uint64_t *checksum)
{
    struct reader *const reader = contents->map ? scratch_take(sizeof *reader) : NULL;
    if (!reader)
        return false;
    const int host_errno = errno;
    reader->address = contents->address;
    reader->checksum = reader->length = reader->piece_count = 0;
    const bool is_read =
        typemap_walk(contents->map, contents->count, add_run, reader) && read_pieces(reader);
    *checksum = reader->checksum;
    scratch_give_back(reader);
    errno = host_errno;
    return is_read;
}
