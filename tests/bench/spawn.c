/* spawn LD_PRELOAD=A LD_PRELOAD=B: start /bin/true under each in turn, and print the microseconds
 * of each pair. */
#include "clock.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { PAIRS = 3001 };

static double start(char *preload)
{
    pid_t child;
    const double began = nanoseconds();
    if (posix_spawn(&child, "/bin/true", NULL, NULL, (char *[]){"true", NULL},
                    (char *[]){preload, NULL}))
        exit(1);
    waitpid(child, NULL, 0);
    return (nanoseconds() - began) / 1e3;
}

int main(int argc, char **argv)
{
    for (int pair = 0; pair < PAIRS && argc == 3; pair++) {
        double times[2];
        times[pair % 2] = start(argv[1 + pair % 2]);
        times[!(pair % 2)] = start(argv[2 - pair % 2]);
        printf("%f %f\n", times[0], times[1]);
    }
    return argc != 3;
}
