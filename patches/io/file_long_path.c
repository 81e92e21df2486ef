#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/ompio.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

extern const struct fix file_long_path;

/* The library's array has 256 bytes, for the name, ".locktest." and the rank. */
enum { LONGEST_NAME = 256 - sizeof ".locktest.2147483647", LONGEST_LAST_PART = 200 };

/* While ompio chooses a component, the name serves only to make a test file beside the real one. */
static int choose_by_short_name(struct file_step_call *call, const struct step *next)
{
    struct ompio_file *const file = call->file;
    if (!file->name || strlen(file->name) <= LONGEST_NAME || !fix_engage(&file_long_path))
        return pass_on(call, next);

    const char *name = file->name, *slash = strrchr(name, '/'), *last = slash ? slash + 1 : name;
    char folder[PATH_MAX], alias[LONGEST_NAME + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(last - name), name);
    int host_errno = errno;
    const int descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    errno = host_errno;
    snprintf(alias, sizeof alias, "/proc/self/fd/%d/%.*s", descriptor, LONGEST_LAST_PART, last);
    file->name = alias;
    const int error = pass_on(call, next);
    file->name = name;
    host_errno = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = host_errno;
    return error;
}

const struct fix file_long_path = {
    .id = "file-long-path",
    .summary = "MPI_File_open crashes if the path has more than about 240 characters",
    .cause = "Open MPI's sharedfp/lockedfile component builds the name of a test file in an array "
             "of 256 bytes.",
    .repair = "For that test, the file gets a short name through /proc/self/fd.",
    .calls = "MPI_File_open",
    .upstream = "https://github.com/open-mpi/ompi/issues/13565",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 10)}),
    .needs = NEEDS(NEED_OPEN_MPI, NEED_KNOWN_RELEASE),
    .hooks = HOOKS(
        ON_FORMS(mca_sharedfp_base_file_select, BLOCKING | INNER_CALLS, choose_by_short_name)),
};
