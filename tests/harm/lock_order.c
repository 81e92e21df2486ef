/* One thread makes the process's first wrapped call while another loads a plug-in whose constructor
 * makes one too. MPI-4 allows MPI_Error_string at any time and from any thread.
 * usage: lock_order PLUGIN MICROSECONDS */
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void ask(void)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(MPI_SUCCESS, text, &length);
}

#ifdef PLUGIN
__attribute__((constructor)) static void start(void)
{
    ask();
}
#else
static char **arguments;

static void *load(void *unused)
{
    (void)unused;
    usleep((useconds_t)strtol(arguments[2], NULL, 10));
    return dlopen(arguments[1], RTLD_NOW);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    void *handle;
    (void)argc;
    arguments = argv;
    pthread_create(&thread, NULL, load, NULL);
    ask();
    pthread_join(thread, &handle);
    puts(handle ? "PASS" : "SETUP");
}
#endif
