#include <string.h>

#include "reports/print/page.h"

typedef struct {
    guint sections, subsections, appendices, tables, figures;
    GHashTable *labels;  /* "Section 3", by the anchor of the first block that has it */
    GHashTable *uses;    /* how many tables or figures have had each name */
    const char *section; /* the anchor of the present one */
} Numbering;

/* Gives the word that goes before the number, or NULL if the block has none. */
static const char *give_number(Numbering *numbering, Block *block)
{
    if (block->level == HEADING_SECTION) {
        numbering->subsections = 0;
        g_snprintf(block->number, sizeof block->number, "%u", ++numbering->sections);
    } else if (block->level == HEADING_SUBSECTION) {
        g_snprintf(block->number, sizeof block->number, "%u.%u", numbering->sections,
                   ++numbering->subsections);
    } else if (block->level == HEADING_APPENDIX) {
        block->number[0] = (char)('A' + numbering->appendices++);
    } else if (block->table && block->table->caption->len) {
        g_snprintf(block->number, sizeof block->number, "%u", ++numbering->tables);
    } else if (block->plot && !block->plot->optional) {
        g_snprintf(block->number, sizeof block->number, "%u", ++numbering->figures);
    } else {
        return NULL;
    }
    return block->table                       ? "Table"
           : block->plot                      ? "Figure"
           : block->level == HEADING_APPENDIX ? "Appendix"
                                              : "Section";
}

static void number_block(Numbering *numbering, Block *block)
{
    const char *word = give_number(numbering, block);
    if (block->table && !block->anchor)
        block->anchor = g_strdup(numbering->section ? numbering->section : "summary");
    char **name = block->plot ? &block->plot->name : &block->anchor;
    if (!*name)
        return;
    if (word && !g_hash_table_contains(numbering->labels, *name))
        g_hash_table_insert(numbering->labels, g_strdup(*name),
                            g_strconcat(word, "\u00A0", block->number, NULL));

    char *key = g_strdup_printf("%d %s", block->type, *name);
    const guint use = GPOINTER_TO_UINT(g_hash_table_lookup(numbering->uses, key)) + 1;
    g_hash_table_insert(numbering->uses, key, GUINT_TO_POINTER(use));
    if (use > 1) {
        g_autofree char *taken = *name;
        *name = g_strdup_printf("%s-%u", taken, use);
    }
    if (block->level == HEADING_SECTION || block->level == HEADING_APPENDIX)
        numbering->section = block->anchor;
}

/* Makes plain text of a reference to a block that the page lacks. */
static void excuse_reference(Prose *prose, guint index)
{
    Span *span = &g_array_index(prose, Span, index);
    char *before = index > 0 ? span[-1].text : NULL, *after = index + 1 < prose->len ? span[1].text : NULL;
    const gboolean bracketed = before && after && g_str_has_suffix(before, " (") && *after == ')';
    if (bracketed) {
        before[strlen(before) - strlen(" (")] = '\0';
        memmove(after, after + 1, strlen(after));
    }
    g_free(span->text);
    *span = (Span){SPAN_PLAIN, g_strdup(bracketed                                   ? ""
                                        : !before || g_str_has_suffix(before, ". ") ? "The full report"
                                                                                    : "the full report")};
}

static void word_references(void *prose, void *labels)
{
    for (guint i = 0; i < ((Prose *)prose)->len; i++) {
        Span *span = &g_array_index((Prose *)prose, Span, i);
        if (span->style == SPAN_REFERENCE && !g_hash_table_contains(labels, span->text)) {
            excuse_reference(prose, i);
        } else if (span->style == SPAN_REFERENCE) {
            g_autofree char *anchor = span->text;
            const char *label = g_hash_table_lookup(labels, anchor);
            span->text = g_strdup(label);
        }
    }
}

void page_number(Page *page)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Numbering numbering = {.labels = labels, .uses = uses};
    for (guint i = 0; i < page->blocks->len; i++)
        if (page_shows(page, i))
            number_block(&numbering, page->blocks->pdata[i]);
    for (guint i = 0; i < page->blocks->len; i++) {
        const Block *block = page->blocks->pdata[i];
        word_references(block->table  ? block->table->caption
                        : block->plot ? block->plot->caption
                                      : block->prose,
                        labels);
        g_ptr_array_foreach(block->items, word_references, labels);
    }
}
