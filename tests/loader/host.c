/* A host with no MPI of its own: host FUNCTION:PLUG-IN...
 * It loads each plug-in RTLD_LOCAL and calls the function. The function "close" unloads it. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    int wrong = 0;
    for (int i = 1; i < argc && !wrong; i++) {
        const char *name = strsep(&argv[i], ":"), *path = argv[i];
        void *plugin = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
        if (plugin)
            dlclose(plugin);
        else
            plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (!plugin)
            wrong = puts(dlerror());
        else if (strcmp(name, "close") == 0)
            wrong = dlclose(plugin) || dlopen(path, RTLD_NOW | RTLD_NOLOAD);
        else
            wrong = ((int (*)(void))dlsym(plugin, name))();
        if (wrong)
            printf("FAIL at step %d, %s of %s\n", i, name, path);
    }
    if (!wrong)
        puts("PASS");
    return wrong != 0;
}
