#include "shim/support/log_sink.h"

#include "shim/support/job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <syslog.h>
#include <unistd.h>

/* pthread_sigmask is not in libc before glibc 2.32; on Linux, sigprocmask is per thread too. */
static int write_without_signals(int descriptor, const struct log_record *record)
{
    sigset_t ours, before, pending;
    sigemptyset(&ours);
    sigaddset(&ours, SIGPIPE);
    sigaddset(&ours, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &ours, &before);
    sigpending(&pending);

    ssize_t written;
    do
        written = write(descriptor, record->bytes, record->length);
    while (written < 0 && errno == EINTR);
    const int error = written < 0 ? errno : (size_t)written < record->length ? ENOSPC : 0;

    const int raised = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&pending, raised)) {
        sigemptyset(&ours);
        sigaddset(&ours, raised);
        sigtimedwait(&ours, NULL, &(struct timespec){0});
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

int log_sink_stderr(const struct log_record *record)
{
    return write_without_signals(STDERR_FILENO, record);
}

/* A host name or a job id is one part of a file's name, whatever it holds. */
static void put_part(FILE *path, const char *text)
{
    const bool only_dots = !text[strspn(text, ".")];
    for (; *text; text++)
        fputc(*text == '/' || only_dots ? '_' : *text, path);
}

static void put_pattern(FILE *path, const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at != '%' || !at[1] || !strchr("hrpj%", at[1]))
            fputc(*at, path);
        else if (*++at == 'h')
            put_part(path, job_host().text);
        else if (*at == 'r')
            fprintf(path, "%d", job_rank() < 0 ? 0 : job_rank());
        else if (*at == 'p')
            fprintf(path, "%d", getpid());
        else if (*at == 'j')
            put_part(path, job_id() ? job_id() : "none");
        else
            fputc('%', path);
    }
}

/* The path is made absolute, since the program may change its folder between two records. */
static char *expand(const char *pattern)
{
    char *text = NULL;
    size_t length;
    FILE *path = open_memstream(&text, &length);
    if (!path)
        return NULL;
    char *folder = pattern[0] == '/' ? NULL : getcwd(NULL, 0);
    if (folder)
        fprintf(path, "%s/", folder);
    free(folder);
    put_pattern(path, pattern);
    fclose(path);
    return text;
}

static const char *path_of_this_process(const char *pattern)
{
    static _Atomic(char *) known;
    static _Atomic(pid_t) known_to;
    char *seen = known;
    if (seen && (known_to == getpid() || !strstr(pattern, "%p")))
        return seen;
    char *fresh = expand(pattern);
    known_to = getpid();
    if (!atomic_compare_exchange_strong(&known, &seen, fresh))
        free(fresh);
    return known;
}

int log_sink_file(const char *pattern, const struct log_record *record, const char **path)
{
    *path = path_of_this_process(pattern);
    if (!*path) {
        *path = pattern;
        return ENOMEM;
    }
    /* O_NONBLOCK: a named pipe that nobody reads must not hold the job up. */
    const int file =
        open(*path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (file < 0)
        return errno;
    const int error = write_without_signals(file, record);
    close(file);
    return error;
}

/* Not syslog(3), which shares its name, options and socket with the host. */
int log_sink_syslog(const char *socket_path, int severity, const struct log_record *record)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(socket_path) >= sizeof address.sun_path)
        return ENAMETOOLONG;
    strcpy(address.sun_path, socket_path);

    char head[32];
    const bool tagged = record->bytes[0] != '{';
    snprintf(head, sizeof head, "<%d>%s", LOG_USER | severity, tagged ? "" : "mpimend: ");
    struct iovec parts[] = {{head, strlen(head)}, {(char *)record->bytes, record->length - 1}};
    const struct msghdr message = {.msg_name = &address,
                                   .msg_namelen = sizeof address,
                                   .msg_iov = parts,
                                   .msg_iovlen = COUNT_OF(parts)};

    const int link = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (link < 0)
        return errno;
    const int error = sendmsg(link, &message, MSG_NOSIGNAL) < 0 ? errno : 0;
    close(link);
    return error;
}
