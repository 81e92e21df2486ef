/* What each setting is called, and which values it takes. */
#include "shim/settings/settings.h"
#include "shim/support/spelling.h"

#include <stdio.h>
#include <string.h>

/* shim/settings/settings.c reads these by their place. */
const struct setting setting_rows[] = {
    {"MPIMEND_FIX",
     {"auto", "on", "off"},
     .help = "the toggle for all fixes that have none of their own, except opt-in fixes"},
    {"MPIMEND_ALL_RANKS",
     {"off", "on"},
     .help = "set this only if every rank loads mpimend, with the same settings"},
    {"MPIMEND_CHECK",
     {"off", "on", "collective"},
     .help = "the diagnostic mode; collective also compares calls across ranks"},
    {"MPIMEND_ON_MISUSE",
     {"log", "abort"},
     .help = "what happens when the diagnostic mode finds misuse"},
    {"MPIMEND_IGNORE", .shape = "RULE,...", .help = "the diagnostic rules to silence"},
    {"MPIMEND_REQUIRE", .shape = "ID,...",
     .help = "end the job unless each of these fixes acts, or its fault is known to be absent"},
    {"MPIMEND_VERBOSE",
     {"off", "on"},
     .help = "log the stack found, the active fixes and the calls that each mended"},
    {"MPIMEND_LOG", .shape = "WHERE",
     .help = "stderr, syslog, or a path with %h host, %r rank, %p pid, %j job id"},
    {"MPIMEND_LOG_FORMAT", {"text", "json"}, .help = "lines of text, or JSON Lines"},
    {.name = ""},
};

const struct setting toggle_row = {"MPIMEND_FIX_<ID>",
                                   {"auto", "on", "off"},
                                   .help = "the toggle for one fix; it overrides MPIMEND_FIX"};

struct setting_word toggle_name(const char *fix_id)
{
    struct setting_word name;
    snprintf(name.text, sizeof name.text, "MPIMEND_FIX_%s", fix_id);
    for (char *letter = name.text; *letter; letter++)
        if (*letter == '-')
            *letter = '_';
        else if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');
    return name;
}

const char *nearest_fix_id(const char *text, size_t *distance)
{
    struct nearest nearest = {.typed = text};
    const char *best = "";
    for (size_t i = 0; fix_ids[i][0]; i++)
        if (nearest_offer(&nearest, fix_ids[i]))
            best = fix_ids[i];
    *distance = nearest.distance;
    return best;
}

int setting_choice(const struct setting *setting, const char *text)
{
    static const char synonyms[][2][8] = {{"1", "on"},  {"yes", "on"}, {"true", "on"},
                                          {"0", "off"}, {"no", "off"}, {"false", "off"}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (spelling_distance(text, synonyms[i][0]) == 0)
            text = synonyms[i][1];
    for (int i = 0; i < MOST_CHOICES && setting->choices[i][0]; i++)
        if (spelling_distance(text, setting->choices[i]) == 0)
            return i;
    return -1;
}

const char *setting_nearest_choice(const struct setting *setting, const char *text)
{
    struct nearest nearest = {.typed = text};
    const char *best = "";
    for (int i = 0; i < MOST_CHOICES && setting->choices[i][0]; i++)
        if (nearest_offer(&nearest, setting->choices[i]))
            best = setting->choices[i];
    return best;
}

bool settings_list_next(const char **list, struct setting_word *word)
{
    static const char separators[] = ", \t\r\n";
    *list += strspn(*list, separators);
    const size_t length = strcspn(*list, separators);
    snprintf(word->text, sizeof word->text, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

bool settings_list_has(const char *list, const char *id)
{
    struct setting_word word;
    while (settings_list_next(&list, &word))
        if (spelling_distance(word.text, id) == 0)
            return true;
    return false;
}
