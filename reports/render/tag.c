#include "reports/render/tag.h"

#include <string.h>

#include "base/error.h"

/* In the order of TagKind. Each captures the tag's text and then its arguments, where it has them. */
static const char *const patterns[] = {
    "<<(for) ([^>]+)>>",
    "<<(if) ([^>]+)>>",
    "<<(unless) ([^>]+)>>",
    "<<(into) ([^>]+)>>",
    "<<([\\w.]+)>>",
    "(?|@([a-z]+)(?:\\(([^)]*)\\))?|(\\|))",
    "(?|\\\\(.)|((?:[^ \\n\\t\\r<@|*`:\\\\]|<(?!<)|:(?!:))+))",
    "(\\*\\*?|`|::)",
    "([ \\n\\t\\r]+)",
};

typedef struct {
    GPtrArray *top;
    GSList *open; /* of Tag: the blocks that have not ended, innermost first */
    int line;
} Parser;

static void tag_free(void *data)
{
    Tag *tag = data;
    g_free(tag->text);
    g_strfreev(tag->words);
    g_clear_pointer(&tag->body, g_ptr_array_unref);
    g_clear_pointer(&tag->otherwise, g_ptr_array_unref);
    g_free(tag);
}

/* FALSE for an <<else>> or <<end>> that closes nothing. */
static gboolean add_tag(Parser *parser, TagKind kind, const char *text, const char *arguments)
{
    Tag *block = parser->open ? parser->open->data : NULL;
    if (kind == TAG_VALUE && g_str_equal(text, "end")) {
        parser->open = g_slist_remove(parser->open, block);
        return block != NULL;
    }
    if (kind == TAG_VALUE && g_str_equal(text, "else")) {
        if (!block || block->otherwise)
            return FALSE;
        block->otherwise = g_ptr_array_new_with_free_func(tag_free);
        return TRUE;
    }
    Tag *tag = g_new(Tag, 1);
    *tag = (Tag){kind,         g_strdup(text), g_strsplit(arguments ? arguments : "", " ", -1),
                 parser->line, NULL,           NULL};
    g_ptr_array_add(!block ? parser->top : block->otherwise ? block->otherwise : block->body, tag);
    if (kind <= TAG_INTO) {
        tag->body = g_ptr_array_new_with_free_func(tag_free);
        parser->open = g_slist_prepend(parser->open, tag);
    }
    return TRUE;
}

/* Moves past one tag. */
static gboolean parse_tag(Parser *parser, const char **at)
{
    static GRegex *syntax[G_N_ELEMENTS(patterns)];
    for (TagKind kind = 0; kind <= TAG_SPACE; kind++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!syntax[kind])
            syntax[kind] = g_regex_new(patterns[kind], G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
        if (!g_regex_match(syntax[kind], *at, 0, &match))
            continue;
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        const gboolean ok = add_tag(parser, kind, parts[1], parts[2]);
        for (const char *end = *at + strlen(parts[0]); *at < end; ++*at)
            parser->line += **at == '\n';
        return ok;
    }
    return FALSE;
}

GPtrArray *tag_read_file(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;

    Parser parser = {g_ptr_array_new_with_free_func(tag_free), NULL, 1};
    gboolean ok = TRUE;
    for (const char *at = text; ok && *at;)
        ok = parse_tag(&parser, &at) ||
             error_set(error, ERROR_ENVIRONMENT, "%s:%d: a tag is misspelt, or closes nothing", path,
                       parser.line);
    if (ok && parser.open)
        ok = error_set(error, ERROR_ENVIRONMENT, "%s:%d: this block has no <<end>>", path,
                       ((const Tag *)parser.open->data)->line);
    g_slist_free(parser.open);
    if (!ok)
        g_clear_pointer(&parser.top, g_ptr_array_unref);
    return parser.top;
}
