#include "patches/io/support/file_size.h"

#include "patches/io/support/hints.h"
#include "shim/mpi/communicator.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* A name may begin with that of a ROMIO driver, as in "ufs:out.dat". */
static char *absolute_path(const char *name)
{
    const size_t driver = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ2");
    if (name[driver] == ':' && access(name, F_OK) != 0)
        name += driver + 1;
    char *const folder = name[0] == '/' ? NULL : getcwd(NULL, 0), *path;
    if (asprintf(&path, "%s/%s", folder ? folder : "", name) < 0)
        path = NULL;
    free(folder);
    return path;
}

static bool look_up(const struct file_origin *origin, struct stat *facts, struct statfs *system)
{
    const int host_errno = errno;
    const bool found = origin->path && stat(origin->path, facts) == 0 &&
                       (!origin->inode || facts->st_ino == origin->inode) &&
                       (!system || statfs(origin->path, system) == 0);
    errno = host_errno;
    return found;
}

static void read_hints(mpi_file file, struct file_origin *origin)
{
    mpi_info hints;
    struct stat facts;
    if (mpi_File_get_info(file, &hints) == MPI_SUCCESS) {
        origin->is_left_unopened = has_hint(hints, "romio_no_indep_rw", "true");
        mpi_Info_free(&hints);
    }
    if (origin->is_left_unopened)
        origin->inode = look_up(origin, &facts, NULL) ? facts.st_ino : (ino_t)-1;
    origin->has_read_hints = true;
}

/* Without hints from the program, the site's are read only when the size is needed. */
struct file_origin file_origin_of(const struct file_call *call)
{
    const int host_errno = errno;
    struct file_origin origin = {absolute_path(call->filename),
                                 .others_write =
                                     !(call->amode & MPI_MODE_RDONLY) && comm_size(call->comm) > 1};
    if (call->info != MPI_INFO_NULL)
        read_hints(*call->handle, &origin);
    errno = host_errno;
    return origin;
}

mpi_offset file_size_by_name(const struct file_origin *origin)
{
    struct stat facts;
    return look_up(origin, &facts, NULL) ? facts.st_size : -1;
}

mpi_offset file_size_of(mpi_file file, struct file_origin *origin)
{
    mpi_offset size;
    if (!origin->has_read_hints)
        read_hints(file, origin);
    if (origin->is_left_unopened)
        return file_size_by_name(origin);
    return mpi_File_get_size(file, &size) == MPI_SUCCESS ? size : -1;
}

/* NFS, FUSE, 9P, SMB, CIFS, SMB2, AFS and BeeGFS, where a host's writes may not show on others yet.
 */
static bool caches_sizes(const struct statfs *system)
{
    static const uint32_t kinds[] = {0x6969,     0x65735546, 0x01021997, 0x517b,
                                     0xff534d42, 0xfe534d42, 0x5346414f, 0x19830326};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if ((uint32_t)system->f_type == kinds[i])
            return true;
    return false;
}

bool file_ends_at(const struct file_origin *origin, mpi_offset size, const char **doubt)
{
    struct stat facts;
    struct statfs system;
    if (!look_up(origin, &facts, &system))
        *doubt = "the file is no longer found under its name";
    else if (!S_ISREG(facts.st_mode) || system.f_blocks == 0) /* a device, or one as in /proc */
        return false;
    else if (facts.st_size != size)
        *doubt = "the size of the file is changing";
    else if (origin->others_write && caches_sizes(&system))
        *doubt = "on this file system, one rank may not yet see what another has written";
    return !*doubt;
}
