#include "reports/print/prose.h"

static void clear_span(void *span)
{
    g_free(((Span *)span)->text);
}

Prose *prose_new(void)
{
    Prose *prose = g_array_new(FALSE, FALSE, sizeof(Span));
    g_array_set_clear_func(prose, clear_span);
    return prose;
}

void prose_free(void *prose)
{
    if (prose)
        g_array_unref(prose);
}

void prose_add(Prose *prose, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Span span = {SPAN_PLAIN, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(prose, span);
}

void prose_add_span(Prose *prose, SpanStyle style, const char *text)
{
    const Span span = {style, g_strdup(text ? text : "")};
    g_array_append_val(prose, span);
}

void prose_extend(Prose *prose, SpanStyle style, const char *text)
{
    Span *last = prose->len ? &g_array_index(prose, Span, prose->len - 1) : NULL;
    if (last && last->style == style && style < SPAN_REFERENCE) {
        g_autofree char *before = last->text;
        last->text = g_strconcat(before, text, NULL);
    } else {
        prose_add_span(prose, style, text);
    }
}

char *prose_join(const Prose *prose, const char *between, const char *before_last)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < prose->len; i++) {
        const Span *span = &g_array_index(prose, Span, i);
        g_string_append(text, !i ? "" : i + 1 < prose->len ? between : before_last);
        g_string_append(text, span->style == SPAN_BREAK ? " " : span->text);
    }
    return g_string_free(text, FALSE);
}

char *prose_to_text(const Prose *prose)
{
    return prose_join(prose, "", "");
}

char **prose_to_lines(const Prose *prose)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < prose->len; i++) {
        const Span *span = &g_array_index(prose, Span, i);
        g_string_append(text, span->style == SPAN_BREAK ? "\n" : span->text);
    }
    return g_strsplit(g_strchomp(text->str), "\n", -1);
}

char *prose_select(const Prose *prose, gboolean quiet)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < prose->len; i++) {
        const Span *span = &g_array_index(prose, Span, i);
        if ((span->style == SPAN_QUIET) == quiet)
            g_string_append(text, span->style == SPAN_BREAK ? " " : span->text);
    }
    return g_strstrip(g_string_free(text, FALSE));
}
