#include "shim/support/job.h"

#include <errno.h>
#include <poll.h>
#include <pwd.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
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

/* Slurm's comes last: under mpiexec in an allocation it numbers the launcher's daemons. */
static const char *rank_text(bool with_slurms)
{
    static const char names[][24] = {
        "OMPI_COMM_WORLD_RANK", "PMI_RANK",    "PMIX_RANK",      "PMI_ID",
        "PALS_RANKID",          "ALPS_APP_PE", "FLUX_TASK_RANK", ""};
    static const char slurms[][24] = {"SLURM_PROCID", ""};
    const char *value = first_set(names);
    return value || !with_slurms ? value : first_set(slurms);
}

/* A batch script and an interactive shell have a SLURM_PROCID too. */
bool job_is_launched(void)
{
    static const unsigned long first_special_step = 0xfffffff0;
    const char *step = secure_getenv("SLURM_STEP_ID");
    return rank_text(step && strtoul(step, NULL, 10) < first_special_step &&
                     !secure_getenv("SLURM_PTY_PORT"));
}

int job_rank(void)
{
    const char *value = rank_text(true);
    if (!value)
        return -1;
    char *end;
    const long rank = strtol(value, &end, 10);
    return *end || rank < 0 || rank > INT_MAX ? -1 : (int)rank;
}

const char *job_id(void)
{
    static const char names[][24] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",   "FLUX_JOB_ID",
                                     "JOB_ID",       "PALS_APID", "ALPS_APP_ID", ""};
    return first_set(names);
}

/* The number of the socket to MPICH's launcher, or NULL. */
static const char *launcher_link(void)
{
    return secure_getenv("PMI_FD");
}

static bool has_unread_bytes(int pipe)
{
    int unread;
    return ioctl(pipe, FIONREAD, &unread) == 0 && unread > 0;
}

void job_await_stderr(void)
{
    enum { PAUSE_MS = 1, MOST_PAUSES = 1000 };
    static atomic_bool reader_is_stuck;
    struct stat file;
    if (!launcher_link() || fstat(STDERR_FILENO, &file) != 0 || !S_ISFIFO(file.st_mode))
        return;
    for (int pauses = 1; !reader_is_stuck && has_unread_bytes(STDERR_FILENO); pauses++) {
        poll(NULL, 0, PAUSE_MS);
        if (pauses == MOST_PAUSES)
            reader_is_stuck = true;
    }
}

void job_fail(int status)
{
    job_await_stderr();
    /* MPICH's launcher lets the others wait for ever for a rank that never spoke to it. */
    const char *link = launcher_link();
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
