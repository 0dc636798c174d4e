#include "app/cli/common/shell_line.h"

#include <utility>

namespace paceline {
namespace {

bool isSpecialInDoubleQuotes(QChar letter) {
    return QStringView(u"$`\"\\").contains(letter);
}

} // namespace

ShellLine::ShellLine(const QString& typed) {
    bool begun = false;
    for (const QChar letter : typed) {
        const bool escaped = std::exchange(endsInEscape, false);
        if (letter.isSpace() && letter.unicode() < 128 && !escaped && openQuote.isNull()) {
            if (std::exchange(begun, false)) {
                words.emplace_back();
            }
            continue;
        }
        begun = true;
        if (escaped) {
            words.last() +=
                openQuote.isNull() || isSpecialInDoubleQuotes(letter) ? QString(letter) : "\\" + QString(letter);
        } else if (letter == '\\' && openQuote != '\'') {
            endsInEscape = true;
        } else if (openQuote.isNull() ? letter == '\'' || letter == '"' : letter == openQuote) {
            openQuote = openQuote.isNull() ? letter : QChar();
        } else {
            words.last() += letter;
        }
    }
}

QString ShellLine::quoted(const QString& text) const {
    QString typed;
    for (const QChar letter : text) {
        const QString escaped = "\\" + QString(letter);
        if (openQuote.isNull()) {
            const bool plain =
                letter.unicode() >= 128 || letter.isLetterOrNumber() || QStringView(u"_-+=.,/:@%").contains(letter);
            typed += plain ? QString(letter) : escaped;
        } else if (letter == (openQuote == '"' ? '!' : '\'')) {
            typed += openQuote + escaped + openQuote; // No escape works for it within these quotes.
        } else {
            typed += openQuote == '"' && isSpecialInDoubleQuotes(letter) ? escaped : QString(letter);
        }
    }
    return typed;
}

} // namespace paceline
