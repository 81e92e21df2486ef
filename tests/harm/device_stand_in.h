/* A stand-in for a GPU's memory under a GPU-aware MPI: any code may touch it but mpimend's.
 *
 * The pages are closed. At each access, a handler looks at who made it, past libc. It ends the
 * process if that is mpimend, and otherwise opens the pages for one instruction. The kernel cannot
 * reach them at all, so a transport must copy through its own buffers. The program uses a second
 * mapping. */
#pragma once

#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { DEVICE_BYTES = 1 << 16, TRAP_FLAG = 0x100 };

static char *device_memory, *host_view;

/* Where the program reads and writes what MPI knows by `address`. */
static inline void *on_host(const void *address)
{
    return host_view + ((const char *)address - device_memory);
}

#ifdef __x86_64__
static const char *module_of(const void *code)
{
    Dl_info place;
    return dladdr(code, &place) ? place.dli_fname : "";
}

static void on_access(int number, siginfo_t *fault, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (number == SIGTRAP) {
        mprotect(device_memory, DEVICE_BYTES, PROT_NONE);
        registers[REG_EFL] &= ~TRAP_FLAG;
        return;
    }
    if ((size_t)((char *)fault->si_addr - device_memory) >= DEVICE_BYTES)
        abort();
    /* A `rep movsb` comes here for each byte. */
    static greg_t allowed[2];
    if (allowed[0] != registers[REG_RIP] || allowed[1] != *(greg_t *)registers[REG_RSP]) {
        void *frames[8];
        const int depth = backtrace(frames, 8);
        int frame = 1; /* past this handler */
        while (frame < depth - 1 && strstr(module_of(frames[frame]), "libc.so"))
            frame++;
        if (strstr(module_of(frames[frame]), "mpimend.so")) {
            dprintf(STDOUT_FILENO, "FAIL mpimend touched device memory\n");
            _exit(1);
        }
        allowed[0] = registers[REG_RIP];
        allowed[1] = *(greg_t *)registers[REG_RSP];
    }
    mprotect(device_memory, DEVICE_BYTES, PROT_READ | PROT_WRITE);
    registers[REG_EFL] |= TRAP_FLAG;
}
#endif

/* After MPI_Init, which installs handlers of its own. */
static inline void device_open(void)
{
#ifdef __x86_64__
    const int file = memfd_create("device", 0);
    const struct sigaction action = {.sa_sigaction = on_access, .sa_flags = SA_SIGINFO};
    backtrace((void *[1]){0}, 1); /* the first one loads a library */
    if (ftruncate(file, DEVICE_BYTES) != 0)
        abort();
    device_memory = mmap(NULL, DEVICE_BYTES, PROT_NONE, MAP_SHARED, file, 0);
    host_view = mmap(NULL, DEVICE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
#else
    puts("SETUP the stand-in for device memory needs x86-64");
    exit(2);
#endif
}
