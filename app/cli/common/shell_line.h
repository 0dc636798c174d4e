#pragma once

#include <QStringList>

namespace paceline {

/// A command line up to the cursor, cut into words as a shell would. Nothing in it is expanded.
struct ShellLine {
    explicit ShellLine(const QString& typed);

    /// What has to be typed at the cursor for the last word to go on with exactly `text`.
    [[nodiscard]] QString quoted(const QString& text) const;

    QStringList words = {QString()}; ///< The last is the one at the cursor, and may be empty.
    QChar openQuote;
    bool endsInEscape = false;
};

} // namespace paceline
