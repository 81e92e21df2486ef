/* A program that calls MPI through the library's own handle, as ctypes and cffi do, passes every
 * preload by. We can only find out afterwards: MPI has been started, and not through us. */
#pragma once

/* This happens at exit too. */
void bypass_check_before_dlclose(void *handle);
