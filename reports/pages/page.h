/* Output for people, as plain text or as Markdown. Whatever it is given stays text. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    gboolean markdown;
    gboolean started;
} Page;

void page_heading(Page *page, const char *text);
void page_paragraph(Page *page, const char *text);

/* A list of strings under a heading. Nothing for an empty list. */
void page_list(Page *page, const char *heading, const GPtrArray *items);

/* `cells` are strings, row after row, starting with the header. `alignments` has an l or an r for each
 * column. A column with nothing under its header is left out. */
void page_table(Page *page, const char *alignments, const GPtrArray *cells);

/* An array that frees its strings, starting with copies of the NULL-terminated `first`, which may be NULL. */
GPtrArray *strings_new(const char *const *first);
void strings_add(GPtrArray *strings, const char *format, ...) G_GNUC_PRINTF(2, 3);
