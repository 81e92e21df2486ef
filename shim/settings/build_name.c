/* Packaged libraries often have no build id, and a file's time differs between the nodes' copies.
 * So a build is named by its size, its notes, and the table of where each of its functions starts.
 * That is about a hundred kilobytes to read. */
#include "shim/settings/stack_record.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool add_bytes(uint64_t *hash, int file, uint64_t offset, uint64_t length)
{
    unsigned char bytes[16384];
    while (length > 0) {
        const ssize_t got =
            pread(file, bytes, length < sizeof bytes ? length : sizeof bytes, (off_t)offset);
        if (got <= 0)
            return false;
        for (ssize_t i = 0; i < got; i++) /* FNV-1a */
            *hash = (*hash ^ bytes[i]) * UINT64_C(0x100000001b3);
        offset += (uint64_t)got;
        length -= (uint64_t)got;
    }
    return true;
}

static bool add_segments(uint64_t *hash, int file)
{
    Elf64_Ehdr header;
    bool is_read = pread(file, &header, sizeof header, 0) == sizeof header &&
                   memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    for (size_t i = 0; is_read && i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        const uint64_t place = header.e_phoff + i * sizeof segment;
        is_read = pread(file, &segment, sizeof segment, (off_t)place) == sizeof segment &&
                  add_bytes(hash, file, place, sizeof segment);
        if (is_read && (segment.p_type == PT_NOTE || segment.p_type == PT_GNU_EH_FRAME))
            is_read = add_bytes(hash, file, segment.p_offset, segment.p_filesz);
    }
    return is_read;
}

struct build_name build_name_of(const char *library_path)
{
    struct build_name name = {""};
    struct stat facts;
    const int file = open(library_path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return name;
    uint64_t hash = fstat(file, &facts) == 0 ? (uint64_t)facts.st_size : 0;
    if (add_segments(&hash, file))
        snprintf(name.text, sizeof name.text, "%016" PRIx64, hash);
    close(file);
    return name;
}
