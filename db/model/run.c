#include "db/model/run.h"

#include <math.h>

const char *const status_names[] = {"unsupported", "skipped", "ok",    "failed",
                                    "timeout",     "crashed", "wrong", NULL};
const char *const better_names[] = {"neither", "higher", "lower", NULL};
const char *const note_kind_names[] = {"label", "comment", "exclude", "include", NULL};

Attempt *attempt_new(int launch)
{
    Attempt *attempt = g_new0(Attempt, 1);
    attempt->launch = launch;
    attempt->status = STATUS_OK;
    attempt->relative_error = NAN;
    attempt->spectrum = g_array_new(FALSE, FALSE, sizeof(SpectrumPoint));
    attempt->facts = facts_new();
    return attempt;
}

void attempt_free(Attempt *attempt)
{
    if (!attempt)
        return;
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        g_clear_pointer(&attempt->samples_ms[phase], g_array_unref);
    g_array_unref(attempt->spectrum);
    facts_free(attempt->facts);
    g_free(attempt->stage);
    g_free(attempt->message);
    g_free(attempt);
}

void attempt_add_sample(Attempt *attempt, Phase phase, double time_ms)
{
    if (!attempt->samples_ms[phase])
        attempt->samples_ms[phase] = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_val(attempt->samples_ms[phase], time_ms);
}

Case *case_new(const CaseSpec *spec)
{
    Case *item = g_new(Case, 1);
    item->spec = *spec;
    item->attempts = g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free);
    return item;
}

void case_free(Case *item)
{
    if (item)
        g_ptr_array_unref(item->attempts);
    g_free(item);
}

Status case_status(const Case *item)
{
    Status status = STATUS_UNSUPPORTED;
    for (guint i = 0; i < item->attempts->len; i++) {
        const Attempt *attempt = g_ptr_array_index(item->attempts, i);
        status = MAX(status, attempt->status);
    }
    return status;
}

gboolean case_is_tuned(const Case *item)
{
    gboolean tuned = FALSE;
    for (guint i = 0; i < item->attempts->len; i++)
        tuned |= facts_number(((const Attempt *)g_ptr_array_index(item->attempts, i))->facts, "tuned") == 1;
    return tuned;
}

gboolean status_is_failure(Status status)
{
    return status > STATUS_OK;
}

Reading *reading_new(const char *probe, const char *name, double x, double value, const char *unit,
                     Better better)
{
    Reading *reading = g_new(Reading, 1);
    *reading = (Reading){
        .launch = 1,
        .probe = g_strdup(probe),
        .name = g_strdup(name),
        .x = x,
        .value = value,
        .unit = g_strdup(unit),
        .better = better,
        .status = STATUS_OK,
    };
    return reading;
}

void reading_free(Reading *reading)
{
    if (!reading)
        return;
    g_free(reading->probe);
    g_free(reading->name);
    g_free(reading->unit);
    g_free(reading->message);
    g_free(reading);
}

Target *target_new(const char *backend)
{
    Target *target = g_new0(Target, 1);
    target->backend = g_strdup(backend);
    target->facts = facts_new();
    target->cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
    target->readings = g_ptr_array_new_with_free_func((GDestroyNotify)reading_free);
    return target;
}

void target_free(Target *target)
{
    if (!target)
        return;
    g_free(target->backend);
    g_free(target->device);
    g_free(target->device_uuid);
    g_free(target->driver);
    g_free(target->library_version);
    facts_free(target->facts);
    g_ptr_array_unref(target->cases);
    g_ptr_array_unref(target->readings);
    g_free(target);
}

Note *note_new(const char *time, NoteKind kind, const char *text)
{
    Note *note = g_new(Note, 1);
    *note = (Note){.time = g_strdup(time), .kind = kind, .text = g_strdup(text)};
    return note;
}

void note_free(Note *note)
{
    if (!note)
        return;
    g_free(note->time);
    g_free(note->text);
    g_free(note);
}

Run *run_new(void)
{
    Run *run = g_new0(Run, 1);
    run->facts = facts_new();
    run->targets = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
    run->notes = g_ptr_array_new_with_free_func((GDestroyNotify)note_free);
    return run;
}

void run_free(Run *run)
{
    if (!run)
        return;
    char *const texts[] = {run->uuid,   run->label,      run->started,    run->finished,  run->host,
                           run->source, run->interleave, run->suite_name, run->suite_text};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    facts_free(run->facts);
    g_ptr_array_unref(run->targets);
    g_ptr_array_unref(run->notes);
    g_free(run);
}

void run_add_target(Run *run, Target *target)
{
    target->ordinal = (int)run->targets->len;
    g_ptr_array_add(run->targets, target);
}

static const Note *latest_note(const Run *run, NoteKind one, NoteKind other)
{
    for (guint i = run->notes->len; i-- > 0;) {
        const Note *note = g_ptr_array_index(run->notes, i);
        if (note->kind == one || note->kind == other)
            return note;
    }
    return NULL;
}

const char *run_label(const Run *run)
{
    const Note *note = latest_note(run, NOTE_LABEL, NOTE_LABEL);
    return note ? note->text : run->label;
}

const char *run_exclusion(const Run *run)
{
    const Note *note = latest_note(run, NOTE_EXCLUDE, NOTE_INCLUDE);
    return note && note->kind == NOTE_EXCLUDE ? note->text : NULL;
}
