#include "shim/job.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const char *first_set(const char (*names)[24])
{
    for (; (*names)[0]; names++) {
        const char *value = secure_getenv(*names);
        if (value && value[0])
            return value;
    }
    return NULL;
}

int job_rank(void)
{
    /* Slurm's comes last: under mpiexec in an allocation it numbers the launcher's daemons. */
    static const char names[][24] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK",     "PMIX_RANK", "PMI_ID",
                                     "PALS_RANKID",          "SLURM_PROCID", ""};
    const char *value = first_set(names);
    if (!value)
        return -1;
    char *end;
    const long rank = strtol(value, &end, 10);
    return *end || rank < 0 || rank > INT_MAX ? -1 : (int)rank;
}

const char *job_id(void)
{
    static const char names[][24] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                                     "FLUX_JOB_ID",  "JOB_ID",    ""};
    return first_set(names);
}

void job_fail(int status)
{
    /* MPICH's launcher lets the others wait for ever for a rank that never spoke to it. */
    const char *link = secure_getenv("PMI_FD");
    char command[64];
    snprintf(command, sizeof command, "cmd=abort exitcode=%d\n", status);
    if (link)
        send((int)strtol(link, NULL, 10), command, strlen(command), MSG_NOSIGNAL);
    _exit(status);
}

struct job_text job_host(void)
{
    struct job_text host = {""};
    gethostname(host.text, sizeof host.text - 1);
    return host;
}

struct job_text job_user(void)
{
    struct job_text user;
    struct passwd entry, *found = NULL;
    char strings[4096];
    getpwuid_r(getuid(), &entry, strings, sizeof strings, &found);
    if (found)
        snprintf(user.text, sizeof user.text, "%s", found->pw_name);
    else
        snprintf(user.text, sizeof user.text, "%u", getuid());
    return user;
}

struct job_text job_program(void)
{
    struct job_text program = {""};
    if (readlink("/proc/self/exe", program.text, sizeof program.text - 1) < 0)
        snprintf(program.text, sizeof program.text, "%s", program_invocation_name);
    return program;
}
