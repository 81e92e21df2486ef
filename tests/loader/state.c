/* Print what a process has that a preload might disturb. With -DUSE_MPI, after a mended call. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef USE_MPI
#include "in_place.h"
#endif

int main(void)
{
    printf("errno %d\n", errno);
#ifdef USE_MPI
    MPI_Init(NULL, NULL);
    reduce_to_last(MPI_COMM_WORLD);
    for (char **item = environ; *item; item++)
        if (strncmp(*item, "MPIR_CVAR", strlen("MPIR_CVAR")) == 0)
            puts(*item);
#endif
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        printf("signal %d: %d %d %d\n", number, action.sa_handler == SIG_DFL,
               action.sa_handler == SIG_IGN, sigismember(&blocked, number));
    }
    DIR *folder = opendir("/proc/self/fd");
    for (const struct dirent *item; (item = readdir(folder));)
        printf("descriptor %s\n", item->d_name);
    closedir(folder);
#ifdef USE_MPI
    MPI_Finalize();
#endif
    return 7;
}
