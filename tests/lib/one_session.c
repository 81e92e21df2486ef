/* A preload for MPICH's launcher, in the tests alone. It starts each rank in a session of its own,
 * and Linux may schedule each session as a group, so that a rank cannot yield to another. */
#include <unistd.h>

pid_t setsid(void)
{
    return setpgid(0, 0) == 0 ? getpid() : -1;
}
