#include "db/notes.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"

enum { LONGEST_NOTE = 10000 };

char *notes_time_after(const char *time)
{
    g_autoptr(GDateTime) then = g_date_time_new_from_iso8601(time, NULL);
    return then ? text_time((g_date_time_to_unix(then) + 1) * G_USEC_PER_SEC) : NULL;
}

gboolean notes_check(NoteKind kind, const char *text, GError **error)
{
    const char *what = kind == NOTE_LABEL ? "label" : kind == NOTE_COMMENT ? "note" : "reason";
    if (!g_utf8_validate(text, -1, NULL))
        return error_set(error, ERROR_INPUT, "the %s is not UTF-8 text", what);
    if (kind != NOTE_INCLUDE && !text[strspn(text, " \t\r\n")])
        return error_set(error, ERROR_INPUT, "the %s is empty", what);
    if (g_utf8_strlen(text, -1) > LONGEST_NOTE)
        return error_set(error, ERROR_INPUT, "the %s is past the limit of %d characters", what, LONGEST_NOTE);
    if (kind == NOTE_LABEL && g_regex_match_simple("^(all|latest(~[0-9]+)?)$", text, 0, 0))
        return error_set(error, ERROR_INPUT, "'%s' selects runs already; choose another label", text);
    return TRUE;
}
