/* With only tcp in FI_PROVIDER, fi_domain for collectives opens a domain or returns an error.
 *
 * fix: domain-not-opened
 * ranks: 1
 * fails by: wrong-result
 * fails on: libfabric-2.6.0
 * idle on: debian-libfabric
 * also fails on: libfabric-1.22.0
 */
#include "av_fixture.h"

int main(void)
{
    setenv("FI_PROVIDER", "tcp", 1);
    struct fi_info *info = loopback_info("tcp;ofi_rxm", FI_MSG | FI_COLLECTIVE);
    struct fid_fabric *fabric;
    struct fid_domain *domain = NULL;
    MUST(fi_fabric(info->fabric_attr, &fabric, NULL));
    const bool honest = fi_domain(fabric, info, &domain, NULL) != 0 || domain != NULL;
    puts(honest ? "PASS" : "FAIL fi_domain returned 0 and no domain");
    return !honest;
}
