/* Running text with a little emphasis. A span holds text and never markup, so nothing in it is special. */
#pragma once

#include <glib.h>

typedef enum {
    SPAN_PLAIN,
    SPAN_STRONG,
    SPAN_EMPHASIS,
    SPAN_CODE,      /* a command or a name, as it is typed */
    SPAN_QUIET,     /* small and grey */
    SPAN_REFERENCE, /* the text is a block's anchor, until page_number() makes it "Section 3" */
    SPAN_BREAK,     /* a new line; no text */
} SpanStyle;

typedef struct {
    SpanStyle style;
    char *text;
} Span;

typedef GArray Prose; /* of Spans */

Prose *prose_new(void);
void prose_free(void *prose);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prose, prose_free)

void prose_add(Prose *prose, const char *format, ...) G_GNUC_PRINTF(2, 3);
void prose_add_span(Prose *prose, SpanStyle style, const char *text);
void prose_extend(Prose *prose, SpanStyle style, const char *text); /* the last span, if it has that style */

/* The words alone. The caller frees them. */
char *prose_to_text(const Prose *prose);
char **prose_to_lines(const Prose *prose);
char *prose_select(const Prose *prose, gboolean quiet); /* of the quiet spans, or of the others; trimmed */

/* The same for spans that are the parts of a series: ", " and " and " give "a, b and c". */
char *prose_join(const Prose *prose, const char *between, const char *before_last);

/* The arguments for "%u %s": COUNTED(3, "run", "runs"). */
#define COUNTED(count, one, several) (count), ((count) == 1 ? (one) : (several))
