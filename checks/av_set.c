/* The combinations of struct fi_av_set_attr that fi_av_set(3) rules out. */
#include "checks/findings/finding.h"
#include "shim/catalogue/check.h"
#include "wrappers/fabric/tables.h"

#include <inttypes.h>

const struct rule av_set_null = {"av-set-null",
                                 "fi_av_set lacks its attributes, or a place for the set"};
const struct rule av_set_one_end = {"av-set-one-end",
                                    "only one end of a set's range is FI_ADDR_NOTAVAIL"};
const struct rule av_set_stride = {"av-set-stride",
                                   "a range has stride 0, or a stride has no range"};
const struct rule av_set_too_many = {"av-set-too-many",
                                     "a range has more members than the set's count"};
const struct rule av_set_range_on_map = {"av-set-range-on-map",
                                         "a range is taken from an FI_AV_MAP"};
const struct rule av_set_key = {"av-set-key", "a communication key comes with a range, or is NULL"};

static void report(const struct rule *rule, const char *argument, const char *value,
                   const char *expected)
{
    FINDING(rule, .call = "fi_av_set", .argument = argument, .value = value, .expected = expected);
}

/* A start past the end asks for nothing, and is legal whatever comes with it. */
static void judge_members(const struct fid_av *av, const struct fi_av_set_attr *attr)
{
    if (attr->start_addr > attr->end_addr)
        return;
    const struct phrase range = phrase("%" PRIu64 " to %" PRIu64, attr->start_addr, attr->end_addr);
    const uint64_t members = av_range_members(attr);
    if (attr->count > 0 && members > attr->count)
        report(&av_set_too_many, "attr->count", PHRASE("%zu", attr->count),
               PHRASE("0, or at least the %" PRIu64 " members of %s", members, range.text));
    if (av_is_map(av))
        report(&av_set_range_on_map, "the range", range.text,
               "FI_ADDR_NOTAVAIL at both ends, as the address vector is an FI_AV_MAP");
    if (attr->comm_key_size > 0)
        report(&av_set_key, "the range", range.text,
               "FI_ADDR_NOTAVAIL at both ends, as there is a communication key");
}

static void judge_range(const struct fid_av *av, const struct fi_av_set_attr *attr)
{
    const struct phrase stride = phrase("%" PRIu64, attr->stride);
    switch (av_range_kind(attr)) {
    case AV_RANGE_UNSET:
        if (attr->stride != 0)
            report(&av_set_stride, "attr->stride", stride.text,
                   "0, as both ends are FI_ADDR_NOTAVAIL");
        break;
    case AV_RANGE_ONE_END:
        report(&av_set_one_end,
               attr->start_addr == FI_ADDR_NOTAVAIL ? "attr->start_addr" : "attr->end_addr",
               "FI_ADDR_NOTAVAIL", "an address, or FI_ADDR_NOTAVAIL at the other end too");
        break;
    case AV_RANGE_ENDLESS:
        report(&av_set_stride, "attr->stride", stride.text,
               "a positive step from start_addr to end_addr");
        break;
    case AV_RANGE_FINITE:
        judge_members(av, attr);
        break;
    }
}

static int judge(struct av_set_open_call *call, const struct step *next)
{
    const struct fi_av_set_attr *attr = call->attr;
    if (!attr || !call->set)
        report(&av_set_null, attr ? "set" : "attr", "NULL", "a pointer");
    if (attr)
        judge_range(call->av, attr);
    if (attr && attr->comm_key_size > 0 && !attr->comm_key)
        report(&av_set_key, "attr->comm_key", "NULL",
               PHRASE("a key of comm_key_size, %zu, bytes", attr->comm_key_size));
    return pass_on(call, next);
}

const struct check av_set_check = {
    .api = API_FABRIC,
    .hooks = HOOKS(FOLLOW_FABRICS, ON(fi_av_set, judge)),
};
