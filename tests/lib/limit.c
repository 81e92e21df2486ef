/* limit SECONDS COMMAND...: run a command, and end all that it started when it ends or the time is
 * up (status 124). Launchers put their ranks in new sessions, where timeout(1) misses them.
 * The command's input is empty and stays open: MPICH's launcher can die of SIGPIPE when it passes
 * the end of its input to a rank that has left already. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t stopped;

static void stop(int number)
{
    stopped = number;
}

/* Orphans become our children, so this reaches every descendant in turn, and nobody else. */
static void end_descendants(void)
{
    char path[64], word[32];
    snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    do {
        FILE *children = fopen(path, "r");
        if (!children)
            return;
        while (fscanf(children, "%31s", word) == 1)
            kill((pid_t)strtol(word, NULL, 10), SIGKILL);
        fclose(children);
    } while (wait(NULL) > 0);
}

int main(int argc, char **argv)
{
    int input[2];
    if (argc < 3 || pipe2(input, O_CLOEXEC) != 0)
        return 2;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t command = fork();
    if (command == 0) {
        dup2(input[0], STDIN_FILENO);
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    const struct sigaction action = {.sa_handler = stop};
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    alarm((unsigned)strtol(argv[1], NULL, 10));

    int status = 0;
    while (command > 0 && !stopped && wait(&status) != command)
        ;
    alarm(0);
    end_descendants();
    if (stopped || command < 0)
        return 124;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
