#pragma once

// Tab completion for the shells. The scripts in packaging/completion run the hidden command `paceline complete`, so
// they need no list of commands, options or settings themselves.

#include "app/cli/common/command_outline.h"

#include <optional>

namespace paceline {

/// Prints the completions of `typed`, which is the command line up to the cursor.
///
/// The first line says what to complete. It is `files` or `folders`, which the shell then finds itself, or `words`. The
/// words follow one a line, each with a tab and a description.
///
/// bash is an exception. It quotes nothing itself, and replaces only the end of the word, after the last = or :. So its
/// script passes that end as `bashWordEnd`, and each line is then just the quoted text to put in its place.
void printCompletions(const QList<CommandOutline>& commands, const QString& typed,
                      const std::optional<QString>& bashWordEnd);

} // namespace paceline
