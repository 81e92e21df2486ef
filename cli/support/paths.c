/* The rest of the tree, found from where the command is, so that the tree may be moved. */
#include "cli/support/cli.h"

#include "shim/support/job.h"

#include <libgen.h>
#include <stdlib.h>

const char *cli_own_path(void)
{
    static struct job_text path;
    path = job_program();
    return path.text;
}

static char *beside_us(const char *relative)
{
    struct job_text own = job_program();
    char *path = cli_format("%s/%s", dirname(own.text), relative);
    char *real = realpath(path, NULL);
    free(path);
    return real;
}

static char *first_of(const char *one, const char *other)
{
    char *path = beside_us(one);
    if (!path)
        path = beside_us(other);
    if (!path)
        cli_error("found neither %s nor %s from the folder of %s", one, other, cli_own_path());
    return path;
}

const char *cli_library_path(void)
{
    static const char *path;
    if (!path)
        path = first_of("libmpimend.so", "../lib/libmpimend.so");
    return path;
}

char *cli_data_path(const char *installed, const char *in_checkout)
{
    char *one = cli_format("../share/mpimend/%s", installed);
    char *other = cli_format("../%s", in_checkout);
    char *path = first_of(one, other);
    free(one);
    free(other);
    return path;
}
