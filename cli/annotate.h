/* The body of label, note, exclude and include, whose arguments are RUNS and a text. */
#pragma once

#include "cli/command.h"
#include "db/model/run.h"

Outcome annotate(const Invocation *invocation, NoteKind kind, GError **error);
