#include "app/cli/common/shell_line.h"

namespace paceline {
namespace {

bool isAsciiCharacter(QChar letter) {
    return letter.unicode() < 128;
}

bool isSpecialInDoubleQuotes(QChar letter) {
    return QStringView(u"$`\"\\").contains(letter);
}

bool isSafeWithoutQuotes(QChar letter) {
    return !isAsciiCharacter(letter) || letter.isLetterOrNumber() || QStringView(u"_-+=.,/:@%").contains(letter);
}

} // namespace

ShellLine::ShellLine(const QString& typed) {
    bool isInWord = false;
    for (const QChar letter : typed) {
        const bool separatesWords = letter.isSpace() && isAsciiCharacter(letter) && !endsInEscape && openQuote.isNull();
        if (!separatesWords) {
            addToLastWord(letter);
        } else if (isInWord) {
            words.emplace_back();
        }
        isInWord = !separatesWords;
    }
}

void ShellLine::addToLastWord(QChar letter) {
    const bool isInQuotes = !openQuote.isNull();
    if (endsInEscape) {
        // Within double quotes, a backslash escapes only a few characters. Before any other it stays.
        if (isInQuotes && !isSpecialInDoubleQuotes(letter)) {
            words.last() += '\\';
        }
        words.last() += letter;
        endsInEscape = false;
    } else if (letter == '\\' && openQuote != '\'') {
        endsInEscape = true;
    } else if (!isInQuotes && (letter == '\'' || letter == '"')) {
        openQuote = letter;
    } else if (isInQuotes && letter == openQuote) {
        openQuote = QChar();
    } else {
        words.last() += letter;
    }
}

QString ShellLine::quoted(const QString& text) const {
    QString typed;
    for (const QChar letter : text) {
        typed += quotedLetter(letter);
    }
    return typed;
}

QString ShellLine::quotedLetter(QChar letter) const {
    const QString escaped = "\\" + QString(letter);
    if (openQuote.isNull()) {
        return isSafeWithoutQuotes(letter) ? QString(letter) : escaped;
    }
    // A ! can't be escaped within double quotes, nor a ' within single quotes. So the quotes are closed around it.
    const bool isInDoubleQuotes = openQuote == '"';
    const QChar unescapable = isInDoubleQuotes ? u'!' : u'\'';
    if (letter == unescapable) {
        return openQuote + escaped + openQuote;
    }
    return isInDoubleQuotes && isSpecialInDoubleQuotes(letter) ? escaped : QString(letter);
}

} // namespace paceline
