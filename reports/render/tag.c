#include "reports/render/tag.h"

#include <string.h>

#include "base/error.h"

static const char *const keywords[] = {"for ", "if ", "unless ", "into ", "plot ", "data ", "include "};

typedef struct {
    GPtrArray *top;
    GSList *open; /* of Tag: the blocks that have not ended, innermost first */
    int line;
} Parser;

static void tag_free(void *data)
{
    Tag *tag = data;
    g_free(tag->text);
    g_clear_pointer(&tag->body, g_ptr_array_unref);
    g_clear_pointer(&tag->otherwise, g_ptr_array_unref);
    g_free(tag);
}

static void add_tag(Parser *parser, TagKind kind, const char *text, size_t length)
{
    Tag *tag = g_new(Tag, 1);
    *tag = (Tag){kind, g_strndup(text, length), parser->line, NULL, NULL};
    const Tag *block = parser->open ? parser->open->data : NULL;
    g_ptr_array_add(!block ? parser->top : block->otherwise ? block->otherwise : block->body, tag);
    if (kind <= TAG_INTO) {
        tag->body = g_ptr_array_new_with_free_func(tag_free);
        parser->open = g_slist_prepend(parser->open, tag);
    }
}

static gboolean parse_tag(Parser *parser, const char *words)
{
    Tag *block = parser->open ? parser->open->data : NULL;
    if (strcmp(words, "end") == 0) {
        parser->open = g_slist_remove(parser->open, block);
        return block != NULL;
    }
    if (strcmp(words, "else") == 0) {
        if (!block || block->otherwise)
            return FALSE;
        block->otherwise = g_ptr_array_new_with_free_func(tag_free);
        return TRUE;
    }
    TagKind kind = 0;
    while (kind < TAG_VALUE && !g_str_has_prefix(words, keywords[kind]))
        kind++;
    const char *argument = kind < TAG_VALUE ? words + strlen(keywords[kind]) : words;
    add_tag(parser, kind, argument, strlen(argument));
    return TRUE;
}

/* A line of nothing but block tags leaves no trace: a blank line would end a TeX paragraph or a gnuplot
 * command. */
static gboolean parse_line(Parser *parser, const char *line)
{
    const gboolean silent =
        g_regex_match_simple("^(\\s*<<((for|if|unless|into) [^>]+|else|end)>>)+\\s*$", line, 0, 0);
    for (const char *open, *close; (open = strstr(line, "<<")) && (close = strstr(open, ">>"));
         line = close + 2) {
        open += strspn(open, "<") - 2;
        if (!silent)
            add_tag(parser, TAG_TEXT, line, (size_t)(open - line));
        g_autofree char *words = g_strndup(open + 2, (size_t)(close - open - 2));
        if (!parse_tag(parser, words))
            return FALSE;
    }
    if (!silent)
        add_tag(parser, TAG_TEXT, line, strlen(line));
    return TRUE;
}

GPtrArray *tag_read_file(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;

    Parser parser = {g_ptr_array_new_with_free_func(tag_free), NULL, 0};
    gboolean ok = TRUE;
    for (const char *at = text; ok && *at;) {
        g_autofree char *line = g_strndup(at, strcspn(at, "\n") + 1);
        at += strlen(line);
        parser.line++;
        ok = parse_line(&parser, line) ||
             error_set(error, ERROR_ENVIRONMENT, "%s:%d: this <<else>> or <<end>> closes nothing", path,
                       parser.line);
    }
    if (ok && parser.open)
        ok = error_set(error, ERROR_ENVIRONMENT, "%s:%d: this block has no <<end>>", path,
                       ((const Tag *)parser.open->data)->line);
    g_slist_free(parser.open);
    if (!ok)
        g_clear_pointer(&parser.top, g_ptr_array_unref);
    return parser.top;
}
