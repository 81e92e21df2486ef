/* attributes CASE...: prints what fi_av_set returns for each case. Any other name is NULL. */
#include "../../faults/libfabric/av_fixture.h"

#define UNSET .start_addr = FI_ADDR_NOTAVAIL, .end_addr = FI_ADDR_NOTAVAIL

static uint8_t key[4];

static struct {
    const char *name;
    struct fi_av_set_attr attr;
    bool on_map;
} cases[] = {
    {"empty", {.count = 2, UNSET}},
    {"empty-on-map", {UNSET}, .on_map = true},
    {"empty-with-key", {UNSET, .comm_key_size = sizeof key, .comm_key = key}},
    {"start-past-end", {.start_addr = 1}},
    {"count-0", {.end_addr = 7, .stride = 1}},
    {"just-fits", {.count = 3, .end_addr = 7, .stride = 3}},

    {"no-start", {.start_addr = FI_ADDR_NOTAVAIL, .end_addr = 3, .stride = 1}},
    {"no-end", {.end_addr = FI_ADDR_NOTAVAIL, .stride = 1}},
    {"stride-0", {.end_addr = 3}},
    {"stride-alone", {UNSET, .stride = 2}},
    {"too-many", {.count = 2, .end_addr = 7, .stride = 3}},
    {"range-on-map", {.end_addr = 3, .stride = 1}, .on_map = true},
    {"range-with-key", {.end_addr = 3, .stride = 1, .comm_key_size = sizeof key, .comm_key = key}},
    {"null-key", {UNSET, .comm_key_size = sizeof key}},
};

int main(int argc, char **argv)
{
    struct fixture table = open_av(FI_AV_TABLE, 8), map = open_av(FI_AV_MAP, 8);
    add_peers(&table, 8);
    add_peers(&map, 8);
    for (int arg = 1; arg < argc; arg++) {
        size_t i = 0;
        const size_t count = sizeof cases / sizeof *cases;
        while (i < count && strcmp(cases[i].name, argv[arg]) != 0)
            i++;
        struct fid_av_set *set;
        struct fid_av *av = i < count && cases[i].on_map ? map.av : table.av;
        printf("%d\n", fi_av_set(av, i < count ? &cases[i].attr : NULL, &set, NULL));
    }
    return 0;
}
