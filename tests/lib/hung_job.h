/* For a job that hangs on purpose, and logs as JSON to the file "log". */
#pragma once

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* On a busy machine any call may be slow, so those that have returned do not count. */
static inline long standing_hangs(void)
{
    char line[8192];
    long hangs = 0;
    FILE *log = fopen("log", "r");
    while (log && fgets(line, sizeof line, log))
        hangs += !!strstr(line, "\"event\":\"hang\"") - !!strstr(line, "\"event\":\"hang-over\"");
    if (log)
        fclose(log);
    return hangs;
}

/* The pause lets the records of a wait's requests follow. */
static inline void await_hangs(long hangs)
{
    do {
        while (standing_hangs() < hangs)
            usleep(10000);
        usleep(300000);
    } while (standing_hangs() < hangs);
}

static inline void *end_at(void *hangs)
{
    await_hangs((long)(intptr_t)hangs);
    _exit(3);
}

/* End the job once as many threads hang as END_AT_HANGS says, if that is set. */
static inline void end_when_logged(void)
{
    pthread_t thread;
    const char *hangs = getenv("END_AT_HANGS");
    if (hangs)
        pthread_create(&thread, NULL, end_at, (void *)(intptr_t)strtol(hangs, NULL, 10));
}
