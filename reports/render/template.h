/* Fills a template with the results of queries, each value escaped for the file that it enters. */
#pragma once

#include "reports/render/query.h"
#include "reports/render/workspace.h"

typedef struct {
    const char *folder; /* of the templates */
    const Queries *queries;
    Workspace *workspace; /* receives the scripts and data of plots, and what <<into>> collects */
    GPtrArray *plots;     /* receives the name of each plot's script, without ".gp" */
    gboolean typeset;     /* TeX sets the text of plots, so it is escaped for TeX first */
} Templates;

/* Appends the template `name`, a .tex or a .gp file, to `out`. Errors name the file and the line. */
gboolean template_expand(const Templates *templates, const char *name, GString *out, GError **error);
