/* libfabric's set calls are inline calls through an object's ops table. We follow an ofi_rxm fabric
 * down to its sets, and give each object on the way a copy of its table with our entries in it. The
 * originals are shared with other providers, and stay as they are. */
#include "wrappers/fabric/tables.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A table is a size followed by functions, so we count in words. */
#define SLOT(table, entry) (offsetof(struct table, entry) / sizeof(any_fn))

enum {
    DOMAIN = SLOT(fi_ops_fabric, domain),
    DOMAIN2 = SLOT(fi_ops_fabric, trywait) + 1, /* older headers lack it */
    AV_OPEN = SLOT(fi_ops_domain, av_open),
    AV_SET = SLOT(fi_ops_av, av_set),
    SET_TABLE_SIZE = (SLOT(fi_ops_av_set, addr) + 1) * sizeof(any_fn), /* its own says 0 */
};

struct swap {
    size_t slot;
    any_fn ours;
};

/* There is one for each distinct table, and none is freed. */
struct copy {
    struct copy *older;
    const struct swap *swaps;
    size_t slots;
    any_fn entries[]; /* the table with our swaps, then the table as it was */
};

static _Atomic(struct copy *) copies;

/* Without memory for a copy, the object keeps its own table. */
static void *copy_of(void *table, size_t size, const struct swap *swaps)
{
    const size_t slots = size / sizeof(any_fn);
    struct copy *copy;
    for (copy = copies; copy; copy = copy->older) {
        const bool same = copy->swaps == swaps && copy->slots == slots &&
                          memcmp(copy->entries + slots, table, slots * sizeof(any_fn)) == 0;
        if (same || copy->entries == table)
            return copy->entries;
    }
    copy = malloc(sizeof *copy + 2 * size);
    if (!copy)
        return table;
    *copy = (struct copy){copies, swaps, slots};
    memcpy(copy->entries, table, size);
    memcpy(copy->entries + slots, table, size);
    for (const struct swap *swap = swaps; swap->ours; swap++)
        if (swap->slot < slots && copy->entries[swap->slot])
            copy->entries[swap->slot] = swap->ours;
    while (!atomic_compare_exchange_weak(&copies, &copy->older, copy))
        ;
    return copy->entries;
}

/* The function that `ours` replaced. If a tool has since given the object a table of its own, the
 * newest copy that holds `ours` answers. */
static any_fn replaced(const void *table, any_fn ours)
{
    any_fn found = NULL;
    for (const struct copy *copy = copies; copy; copy = copy->older)
        for (size_t slot = 1; slot < copy->slots; slot++)
            if (copy->entries[slot] == ours && (!found || copy->entries == table))
                found = copy->entries[copy->slots + slot];
    return found;
}

#define REPLACED(object, ours) ((__typeof__(ours) *)replaced((object)->ops, (any_fn)(ours)))
#define CALLER __builtin_return_address(0)

static int set_union(struct fid_av_set *set, const struct fid_av_set *source)
{
    return through_fi_av_set_union(REPLACED(set, set_union), CALLER, set, source);
}

static int set_intersect(struct fid_av_set *set, const struct fid_av_set *source)
{
    return through_fi_av_set_intersect(REPLACED(set, set_intersect), CALLER, set, source);
}

static int set_diff(struct fid_av_set *set, const struct fid_av_set *source)
{
    return through_fi_av_set_diff(REPLACED(set, set_diff), CALLER, set, source);
}

static int set_insert(struct fid_av_set *set, fi_addr_t addr)
{
    return through_fi_av_set_insert(REPLACED(set, set_insert), CALLER, set, addr);
}

static int set_remove(struct fid_av_set *set, fi_addr_t addr)
{
    return through_fi_av_set_remove(REPLACED(set, set_remove), CALLER, set, addr);
}

static int follow_set(int error, struct fid_av_set **set)
{
    static const struct swap swaps[] = {
        {SLOT(fi_ops_av_set, set_union), (any_fn)set_union},
        {SLOT(fi_ops_av_set, intersect), (any_fn)set_intersect},
        {SLOT(fi_ops_av_set, diff), (any_fn)set_diff},
        {SLOT(fi_ops_av_set, insert), (any_fn)set_insert},
        {SLOT(fi_ops_av_set, remove), (any_fn)set_remove},
        {0},
    };
    if (!error && av_set_is_known(*set))
        (*set)->ops = copy_of((*set)->ops, SET_TABLE_SIZE, swaps);
    return error;
}

static int set_open(struct fid_av *av, struct fi_av_set_attr *attr, struct fid_av_set **set,
                    void *context)
{
    return follow_set(through_fi_av_set(REPLACED(av, set_open), CALLER, av, attr, set, context),
                      set);
}

/* The two kinds of address vector get a copy each, by which they are told apart. */
static const struct swap table_av_swaps[] = {{AV_SET, (any_fn)set_open}, {0}};
static const struct swap map_av_swaps[] = {{AV_SET, (any_fn)set_open}, {0}};

bool av_is_map(const struct fid_av *av)
{
    for (const struct copy *copy = copies; copy; copy = copy->older)
        if (copy->entries == (const void *)av->ops)
            return copy->swaps == map_av_swaps;
    return false;
}

static int av_open(struct fid_domain *domain, struct fi_av_attr *attr, struct fid_av **av,
                   void *context)
{
    const int error = REPLACED(domain, av_open)(domain, attr, av, context);
    if (!error)
        (*av)->ops = copy_of((*av)->ops, (*av)->ops->size,
                             attr->type == FI_AV_MAP ? map_av_swaps : table_av_swaps);
    return error;
}

/* We follow only what the library has stored: the program's own variable may hold anything. */
static void follow_domain(struct fid_domain *opened, struct fid_domain **domain)
{
    static const struct swap swaps[] = {{AV_OPEN, (any_fn)av_open}, {0}};
    if (!opened)
        return;
    opened->ops = copy_of(opened->ops, opened->ops->size, swaps);
    *domain = opened;
}

static int domain_open(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain,
                       void *context)
{
    struct fid_domain *opened = NULL;
    const int error =
        through_fi_domain(REPLACED(fabric, domain_open), CALLER, fabric, info, &opened, context);
    follow_domain(error ? NULL : opened, domain);
    return error;
}

static int domain_open2(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain,
                        uint64_t flags, void *context)
{
    struct fid_domain *opened = NULL;
    const int error = through_fi_domain2(REPLACED(fabric, domain_open2), CALLER, fabric, info,
                                         &opened, flags, context);
    follow_domain(error ? NULL : opened, domain);
    return error;
}

/* The last of the layers in "tcp;ofi_rxm" makes the objects. */
static bool is_rxm(const struct fi_fabric_attr *attr)
{
    const char *top = strrchr(attr->prov_name, ';');
    return strcasecmp(top ? top + 1 : attr->prov_name, "ofi_rxm") == 0;
}

int fabric_follow(struct fabric_open_call *call, const struct step *next)
{
    static const struct swap swaps[] = {
        {DOMAIN, (any_fn)domain_open}, {DOMAIN2, (any_fn)domain_open2}, {0}};
    const int error = pass_on(call, next);
    if (error || library_of(API_FABRIC)->version < VERSION(1, 10, 0))
        return error;
    struct fid_fabric *fabric = *call->fabric;
    if (is_rxm(call->info ? call->info->fabric_attr : call->attr))
        fabric->ops = copy_of(fabric->ops, fabric->ops->size, swaps);
    return 0;
}
