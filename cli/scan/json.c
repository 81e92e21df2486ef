/* A survey as JSON. */
#include "cli/scan/imports.h"
#include "cli/scan/survey.h"

#include <stdlib.h>

/* "mended" says that the fix will act with all that it needs. The state tells whether it has
 * limits. */
static const char *outlook_of(struct judgement judgement)
{
    static const char *const words[] = {[OBSTACLE_NONE] = "mended",
                                        [OBSTACLE_LIMITS] = "mended",
                                        [OBSTACLE_NEED] = "cannot act",
                                        [OBSTACLE_JOB_WIDE] = "job-wide",
                                        [OBSTACLE_OPT_IN] = "opt-in",
                                        [OBSTACLE_TURNED_OFF] = "turned off",
                                        [OBSTACLE_NO_FIX] = "no fix",
                                        [OBSTACLE_UNKNOWN_LIBRARY] = "unknown",
                                        [OBSTACLE_UNREACHABLE] = "unreachable"};
    if (judgement.mode == FIX_ACTIVE && judgement.obstacle == OBSTACLE_NEED)
        return "partly mended";
    return words[judgement.obstacle];
}

/* A path is any bytes, and JSON is UTF-8. */
static json_t *text_json(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char *ascii = cli_format("%s", text);
    for (char *byte = ascii; *byte; byte++)
        if (*byte & 0x80)
            *byte = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

static json_t *library_json(const struct survey *survey, const struct found_library *found)
{
    json_t *faults = json_array();
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        const struct judgement judgement = found->judgements[i];
        if (judgement.presence >= FAULT_POSSIBLE)
            json_array_append_new(faults, json_pack("{ss ss ss ss ss ss? sb sb}", "id", fix->id,
                                                    "harm", harm_name(fix->harm), "summary",
                                                    fix->summary, "outlook", outlook_of(judgement),
                                                    "state", state_name(judgement_state(judgement)),
                                                    "reason", judgement.reason, "certain",
                                                    judgement.presence == FAULT_PRESENT, "imported",
                                                    imports_reach(survey->imports, fix)));
    }
    return json_pack("{so so? so sb sb so}", "title", text_json(found->library.title), "record",
                     found->library.record ? text_json(found->library.record->path.text) : NULL,
                     "path", text_json(found->path), "known", library_is_known(&found->library),
                     "optional", found->is_optional, "faults", faults);
}

json_t *survey_json(const struct survey *survey)
{
    json_t *libraries = json_array(), *warnings = json_array();
    for (const struct found_library *found = survey->libraries; found; found = found->next)
        json_array_append_new(libraries, library_json(survey, found));
    for (const struct note *warning = survey->warnings; warning; warning = warning->next)
        json_array_append_new(warnings, text_json(warning->text));
    return json_pack("{so ss? so so}", "target", text_json(survey->target), "error", survey->error,
                     "libraries", libraries, "warnings", warnings);
}
