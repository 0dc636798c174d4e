#pragma once

#include "app/cli/common/outline.h"

#include <optional>

namespace paceline {

/// Answers the scripts in packaging/completion, for the command line up to the cursor. The first line is `files` or
/// `folders`, for the shell to find, or `words`. Those follow one a line, each with a tab and a description.
///
/// bash quotes nothing itself, and replaces only the word's end after = or :. It gives that end as `replaced`, and gets
/// just what to put in its place.
void printCompletions(const QList<CommandOutline>& commands, const QString& typed,
                      const std::optional<QString>& replaced);

} // namespace paceline
