/* An address vector of the provider tcp;ofi_rxm on loopback, for the av_set reproducers. */
#pragma once

#include <arpa/inet.h>
#include <rdma/fabric.h>
#include <rdma/fi_collective.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) must((long)(call), #call)

static inline void must(long result, const char *call)
{
    if (result < 0) {
        printf("SETUP %s: %s\n", call, fi_strerror((int)-result));
        exit(2);
    }
}

struct fixture {
    struct fi_info *info;
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *av;
    unsigned peers;
};

static inline struct fi_info *loopback_info(const char *provider, uint64_t caps)
{
    struct fi_info *hints = fi_allocinfo(), *info;
    hints->caps = caps;
    hints->mode = FI_CONTEXT;
    hints->ep_attr->type = FI_EP_RDM;
    hints->addr_format = FI_SOCKADDR_IN;
    hints->fabric_attr->prov_name = strdup(provider);
    MUST(fi_getinfo(FI_VERSION(1, 10), "127.0.0.1", NULL, FI_SOURCE, hints, &info));
    fi_freeinfo(hints);
    return info;
}

/* From 1.18 the sets are a provider of their own, which the user's list may leave out. */
static inline struct fi_info *collective_info(void)
{
    setenv("FI_PROVIDER", "tcp,off_coll", 1);
    return loopback_info("tcp;ofi_rxm", FI_MSG | FI_COLLECTIVE);
}

/* `size` is also the room of a set whose count is 0, if it is a power of two. */
static inline struct fixture open_av(enum fi_av_type type, size_t size)
{
    struct fixture fixture = {.info = collective_info()};
    struct fi_av_attr attr = {.type = type, .count = size};
    MUST(fi_fabric(fixture.info->fabric_attr, &fixture.fabric, NULL));
    MUST(fi_domain(fixture.fabric, fixture.info, &fixture.domain, NULL));
    MUST(fi_av_open(fixture.domain, &attr, &fixture.av, NULL));
    return fixture;
}

/* They get the next addresses, counted from 0. Nothing is ever sent to them. */
static inline void add_peers(struct fixture *fixture, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        struct sockaddr_in peer = {.sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)(41000 + fixture->peers++)),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
        fi_addr_t addr;
        MUST(fi_av_insert(fixture->av, &peer, 1, &addr, 0, NULL));
    }
}

static inline struct fid_av_set *open_range(const struct fixture *fixture, size_t room,
                                            fi_addr_t start, fi_addr_t end)
{
    struct fid_av_set *set;
    struct fi_av_set_attr attr = {.count = room, .start_addr = start, .end_addr = end, .stride = 1};
    MUST(fi_av_set(fixture->av, &attr, &set, NULL));
    return set;
}

/* Empties a set, and gives its members below 64 as a mask. No call reads a set. */
static inline uint64_t drain(struct fid_av_set *set)
{
    uint64_t members = 0;
    for (fi_addr_t addr = 0; addr < 64; addr++)
        members |= (uint64_t)(fi_av_set_remove(set, addr) == 0) << addr;
    return members;
}
