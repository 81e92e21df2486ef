/* witness COMMAND...: run a rank, and say that it started and whether it crashed. A launcher's own
 * status and words do not tell a rank's crash from its own failure. */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int status = 0;
    if (argc < 2)
        return 2;
    fputs("witness: a rank started\n", stderr);
    const pid_t rank = fork();
    if (rank == 0) {
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    waitpid(rank, &status, 0);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    const int cause = WTERMSIG(status);
    if (cause == SIGSEGV || cause == SIGBUS || cause == SIGABRT || cause == SIGFPE ||
        cause == SIGILL)
        fprintf(stderr, "witness: a rank crashed with signal %d\n", cause);
    if (cause == SIGPROF || cause == SIGALRM)
        fputs("witness: a rank was ended by its own timer\n", stderr);
    return 128 + cause;
}
