/* What each setting is called, and which values it takes. */
#include "shim/fix.h"
#include "shim/settings.h"
#include "shim/spelling.h"

#include <stdio.h>
#include <string.h>

/* shim/settings.c reads these by their place. */
const struct setting setting_rows[] = {
    {"MPIMEND_FIX",
     {"auto", "on", "off"},
     .help = "every fix whose own toggle is unset, opt-in fixes aside"},
    {"MPIMEND_ALL_RANKS",
     {"off", "on"},
     .help = "your word that every rank has the preload and the same settings"},
    {"MPIMEND_CHECK",
     {"off", "on", "collective"},
     .help = "the diagnostic mode; collective also compares calls across ranks"},
    {"MPIMEND_ON_MISUSE", {"log", "abort"}, .help = "what follows a finding"},
    {"MPIMEND_IGNORE", .shape = "RULE,...", .help = "the diagnostic rules to silence"},
    {"MPIMEND_REQUIRE", .shape = "ID,...",
     .help = "end a rank that has one of these faults and not its fix"},
    {"MPIMEND_VERBOSE",
     {"off", "on"},
     .help = "log the stack found, the active fixes and the calls that each mended"},
    {"MPIMEND_LOG", .shape = "WHERE",
     .help = "stderr, syslog, or a path with %h host, %r rank, %p pid, %j job id"},
    {"MPIMEND_LOG_FORMAT", {"text", "json"}, .help = "lines of text, or JSON Lines"},
    {.name = ""},
};

const struct setting toggle_row = {
    "MPIMEND_FIX_<ID>", {"auto", "on", "off"}, .help = "one fix, over MPIMEND_FIX"};

struct setting_word toggle_name(const struct fix *fix)
{
    struct setting_word name;
    snprintf(name.text, sizeof name.text, "MPIMEND_FIX_%s", fix->id);
    for (char *letter = name.text; *letter; letter++)
        if (*letter == '-')
            *letter = '_';
        else if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');
    return name;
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
