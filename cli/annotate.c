#include "cli/annotate.h"

#include <stdio.h>

#include "db/notes.h"
#include "db/select.h"

Outcome annotate(const Invocation *invocation, NoteKind kind, GError **error)
{
    static const char *const verbs[] = {"labelled", "noted", "excluded", "included"};
    const char *const selectors[] = {invocation->arguments[0], NULL};
    const char *text = invocation->argument_count > 1 ? invocation->arguments[1] : "";
    if (!notes_check(kind, text, error))
        return OUTCOME_ERROR;

    /* Chosen before anything is opened for writing, which would create or migrate the archive. */
    g_autoptr(Archive) reader = archive_open(invocation->db_path, ARCHIVE_READ, error);
    g_autoptr(GPtrArray) picks = reader ? select_runs(reader, selectors, SELECT_ANY, error) : NULL;
    g_autoptr(Archive) archive = picks ? archive_open(invocation->db_path, ARCHIVE_WRITE, error) : NULL;
    if (!archive || !archive_begin(archive, error))
        return OUTCOME_ERROR;
    for (guint i = 0; i < picks->len; i++)
        if (!archive_add_note(archive, ((Pick *)g_ptr_array_index(picks, i))->uuid, kind, text, error))
            return OUTCOME_ERROR;
    if (!archive_commit(archive, error))
        return OUTCOME_ERROR;
    for (guint i = 0; i < picks->len; i++)
        printf("%s %.8s\n", verbs[kind], ((Pick *)g_ptr_array_index(picks, i))->uuid);
    return OUTCOME_DONE;
}
