/* The exported names that belong to none of the mended libraries. */
#include "shim/entry.h"
#include "shim/library.h"

#include <dlfcn.h>

/* By this a second preloaded copy knows that it is not the first. */
EXPORT const char mpimend_version[] = MPIMEND_VERSION;

/* We hold no library open, so what we remember of one must go when it does. */
EXPORT int dlclose(void *handle)
{
    const int result = scope_close(handle);
    library_forget_unloaded();
    entries_forget();
    return result;
}

/* GCC's AddressSanitizer refuses to start behind any preloaded library, unless it is told this. */
EXPORT const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
