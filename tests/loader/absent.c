/* Call every name on standard input, with nothing behind any of them. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    char name[128];
    int wrong = 0, called = 0;
    while (scanf("%127s", name) == 1) {
        int (*function)(long, long, long, long, long, long, long, long, long, long, long, long,
                        long, long) = dlsym(RTLD_DEFAULT, name);
        errno = EDOM;
        const int result = function(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        if (errno != EDOM || dlerror() || (strstr(name, "MPI") && result == 0))
            wrong = printf("FAIL %s gave %d, errno %d\n", name, result, errno);
        called++;
    }
    if (!wrong && called > 100)
        puts("PASS");
    return wrong != 0;
}
