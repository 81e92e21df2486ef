/* The exported names that belong to none of the mended libraries. */
#include "shim/catalogue/bypass.h"
#include "shim/catalogue/lifecycle.h"

#include <dlfcn.h>
#include <errno.h>

/* By this a second preloaded copy knows that it is not the first. */
EXPORT const char mpimend_version[] = MPIMEND_VERSION;

/* We hold no library open, so what we remember of one must go when it does. */
EXPORT int dlclose(void *handle)
{
    bypass_check_before_dlclose(handle);
    const int result = real_dlclose(handle);
    const int host_errno = errno;
    lifecycle_after_dlclose();
    errno = host_errno;
    return result;
}

/* GCC's AddressSanitizer refuses to start behind any preloaded library, unless it is told this. */
EXPORT const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
