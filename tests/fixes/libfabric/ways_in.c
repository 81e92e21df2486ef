/* ways_in WAY [PROVIDER]: opens a fabric in one of the ways that programs do, and prints what
 * fi_av_set says to one end unset, and whether the fabric's calls lead into the preload. */
#define _GNU_SOURCE
#include "../../faults/libfabric/av_fixture.h"

#include <dlfcn.h>

int old_fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context);
__asm__(".symver old_fi_fabric, fi_fabric@FABRIC_1.0");

static int open_fabric(const char *way, struct fi_info *info, struct fid_fabric **fabric)
{
    if (strcmp(way, "FABRIC_1.0") == 0)
        return old_fi_fabric(info->fabric_attr, fabric, NULL);
#if FI_MAJOR_VERSION >= 2
    if (strcmp(way, "fi_fabric2") == 0)
        return fi_fabric2(info, fabric, 0, NULL);
#endif
    return fi_fabric(info->fabric_attr, fabric, NULL);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    struct fi_info *info = argc > 2 ? loopback_info(argv[2], FI_MSG) : collective_info();
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *av;
    struct fid_av_set *set;
    struct fi_av_attr av_attr = {.type = FI_AV_TABLE, .count = 8};
    struct fi_av_set_attr attr = {.count = 4, .start_addr = FI_ADDR_NOTAVAIL, .end_addr = 3};
    MUST(open_fabric(argv[1], info, &fabric));
    MUST(strcmp(argv[1], "fi_domain2") == 0 ? fi_domain2(fabric, info, &domain, 0, NULL)
                                            : fi_domain(fabric, info, &domain, NULL));
    MUST(fi_av_open(domain, &av_attr, &av, NULL));

    Dl_info place;
    const bool followed =
        dladdr((void *)fabric->ops->domain, &place) && strstr(place.dli_fname, "libmpimend");
    const int error = fi_av_set(av, &attr, &set, NULL);
    printf("%s, %s\n", followed ? "followed" : "untouched", fi_strerror(-error));
    return 0;
}
