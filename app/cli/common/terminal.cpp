#include "app/cli/common/terminal.h"

#include <algorithm>
#include <iostream>
#include <sys/ioctl.h>
#include <unistd.h>

namespace paceline {
namespace {

bool takesTwoColumns(QChar letter) {
    const char16_t code = letter.unicode();
    const bool isIdeographOrKana = code >= 0x2e80 && code <= 0xa4cf;
    const bool isHangul = code >= 0xac00 && code <= 0xd7a3;
    const bool isFullWidthForm = code >= 0xff01 && code <= 0xff60;
    return isIdeographOrKana || isHangul || isFullWidthForm;
}

} // namespace

qsizetype displayWidth(QStringView text) {
    return text.size() + std::ranges::count_if(text, takesTwoColumns);
}

QString printable(QString text) {
    for (QChar& letter : text) {
        if (letter.category() == QChar::Other_Control && letter != '\n' && letter != '\t') {
            letter = QChar::ReplacementCharacter;
        }
    }
    return text;
}

QString indented(const QString& lines) {
    return "    " + lines.trimmed().replace("\n", "\n    ");
}

void printLine(const QString& text) {
    std::cout << printable(text).toStdString() << '\n' << std::flush;
}

void printError(const QString& text) {
    std::cerr << printable(text).toStdString() << '\n';
}

void printJson(const QJsonDocument& document) {
    std::cout << document.toJson().toStdString() << std::flush;
}

void printTable(const QList<QStringList>& rows) {
    const qsizetype columnCount = rows.first().size();
    QList<qsizetype> widths(columnCount);
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < std::min(columnCount, row.size()); ++column) {
            widths[column] = std::max(widths[column], displayWidth(row[column]));
        }
    }
    for (QStringList row : rows) {
        // The last cell needs no padding.
        for (qsizetype column = 0; column + 1 < row.size(); ++column) {
            row[column] += QString(widths[column] - displayWidth(row[column]), ' ');
        }
        printLine(row.join("  "));
    }
}

void printProblems(const Problems& problems, const QString& file) {
    for (const Problem& problem : problems) {
        printError(describe(problem, file));
    }
}

int terminalColumns() {
    constexpr int columnsIfUnknown = 80;
    winsize size{};
    if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || qEnvironmentVariable("TERM") == "dumb") {
        return 0;
    }
    return size.ws_col > 0 ? size.ws_col : columnsIfUnknown;
}

} // namespace paceline
