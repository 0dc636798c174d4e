#pragma once

// Understands the quoting of a partly typed command line, for shell completion.

#include <QStringList>

namespace paceline {

/// A command line up to the cursor, split into words as a POSIX shell would split it. Quotes and backslashes are
/// removed, but nothing is expanded.
struct ShellLine {
    explicit ShellLine(const QString& typed);

    /// Escapes `text` so that typing the result at the cursor appends exactly `text` to the last word.
    [[nodiscard]] QString quoted(const QString& text) const;

    QStringList words = {QString()}; ///< The last word is the one at the cursor, and may be empty.
    QChar openQuote;                 ///< The ' or " that has not been closed yet. It is null outside quotes.
    bool endsInEscape = false;       ///< The line ends in a backslash, which will escape the next character.

private:
    void addToLastWord(QChar letter);
    [[nodiscard]] QString quotedLetter(QChar letter) const;
};

} // namespace paceline
