#include "cli/selftest/command.h"

#include "cli/support/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wordexp.h>

enum { STATUS_TIMED_OUT = 124, STATUS_NOT_STARTED = 127, GRACE_SECONDS = 5 };

static sigset_t held, unheld;

void words_add(struct words *words, const char *word)
{
    char **grown = cli_allocate((words->count + 2) * sizeof *grown);
    for (size_t i = 0; i < words->count; i++)
        grown[i] = words->at[i];
    grown[words->count++] = cli_format("%s", word);
    free(words->at);
    words->at = grown;
}

void words_add_owned(struct words *words, char *word)
{
    words_add(words, word);
    free(word);
}

void words_add_all(struct words *words, const struct words *more)
{
    for (size_t i = 0; i < more->count; i++)
        words_add(words, more->at[i]);
}

bool words_add_split(struct words *words, const char *text)
{
    wordexp_t split;
    if (wordexp(text, &split, WRDE_NOCMD) != 0)
        return false;
    words_add_all(words, &(struct words){split.we_wordv, split.we_wordc});
    wordfree(&split);
    return true;
}

static void put_quoted(FILE *line, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, line);
        return;
    }
    fputc('\'', line);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", line);
        else
            fputc(*word, line);
    fputc('\'', line);
}

char *words_quoted(const struct words *words)
{
    char *text = NULL;
    size_t size;
    FILE *line = open_memstream(&text, &size);
    for (size_t i = 0; line && i < words->count; i++) {
        fputs(i ? " " : "", line);
        put_quoted(line, words->at[i]);
    }
    return line && fclose(line) == 0 ? text : cli_format("%s", "");
}

void words_release(struct words *words)
{
    while (words->count)
        free(words->at[--words->count]);
    free(words->at);
    words->at = NULL;
}

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};

void signals_hold(void)
{
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action; /* nohup's choice stands */
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&held, ending_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &unheld);
}

bool signal_is_waiting(void)
{
    sigset_t waiting;
    sigpending(&waiting);
    sigdelset(&waiting, SIGCHLD);
    return !sigisemptyset(&waiting);
}

void signals_release(void)
{
    sigprocmask(SIG_SETMASK, &unheld, NULL);
}

/* Waits for a child to end. False if a held signal comes first, which is left waiting. */
static bool await(pid_t child, int *status)
{
    while (waitpid(child, status, WNOHANG) == 0) {
        const int number = sigwaitinfo(&held, NULL);
        if (number > 0 && number != SIGCHLD)
            return raise(number), false;
    }
    return true;
}

/* Orphans become a subreaper's children, so this reaches each descendant in turn, and no other
 * process. A process group would not do: launchers start their ranks in new sessions. */
static void end_descendants(void)
{
    char *path = cli_format("/proc/self/task/%d/children", getpid()), word[16];
    FILE *children;
    while ((children = fopen(path, "re"))) {
        while (fscanf(children, "%15s", word) == 1)
            kill((pid_t)strtol(word, NULL, 10), SIGKILL);
        fclose(children);
        if (wait(NULL) < 0)
            break;
    }
    free(path);
}

_Noreturn static void become(const struct words *command)
{
    signals_release();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    execvp(command->at[0], command->at);
    cli_error("cannot run %s: %s", command->at[0], strerror(errno));
    _exit(STATUS_NOT_STARTED);
}

/* A process of its own, because ours may have children that are not the command's, such as the tee
 * of `> >(tee log)`, and may be killed. */
_Noreturn static void supervise(const struct words *command, unsigned limit_seconds, int output)
{
    sigaddset(&held, SIGALRM);
    sigprocmask(SIG_BLOCK, &held, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGALRM);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);

    const pid_t child = fork();
    if (child == 0)
        become(command);
    if (child < 0) {
        cli_error("cannot start a process: %s", strerror(errno));
        _exit(STATUS_NOT_STARTED);
    }
    int status = 0;
    alarm(limit_seconds);
    const bool ended = await(child, &status);
    if (!ended) {
        /* Only the launcher can end its ranks on other hosts. */
        kill(child, SIGTERM);
        for (int tenth = 0; tenth < 10 * GRACE_SECONDS && !waitpid(child, NULL, WNOHANG); tenth++)
            usleep(100000);
    }
    end_descendants();
    if (!ended)
        _exit(STATUS_TIMED_OUT);
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

static char *read_all(FILE *file)
{
    char *text = NULL;
    size_t room = 0;
    rewind(file);
    const bool has_text = getdelim(&text, &room, '\0', file) > 0;
    char *copy = cli_format("%s", has_text ? text : "");
    free(text);
    return copy;
}

struct ending command_finish(const struct words *command, unsigned limit_seconds)
{
    const time_t start = time(NULL);
    FILE *output = tmpfile();
    const pid_t supervisor = output ? fork() : -1;
    if (supervisor == 0)
        supervise(command, limit_seconds, fileno(output));

    struct ending ending = {.status = STATUS_NOT_STARTED};
    if (supervisor < 0) {
        ending.output = cli_format("cannot run %s: %s\n", command->at[0], strerror(errno));
    } else {
        int status = 0;
        if (!await(supervisor, &status)) {
            kill(supervisor, SIGALRM);
            waitpid(supervisor, &status, 0);
        }
        ending.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        ending.timed_out = ending.status == STATUS_TIMED_OUT;
        ending.seconds = (unsigned)(time(NULL) - start);
        ending.output = read_all(output);
    }
    if (output)
        fclose(output);
    return ending;
}
