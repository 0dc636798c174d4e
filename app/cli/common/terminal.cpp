#include "app/cli/common/terminal.h"

#include <iostream>
#include <sys/ioctl.h>
#include <unistd.h>

namespace paceline {

qsizetype columnsOf(QStringView text) {
    const auto isWide = [](QChar letter) {
        const char16_t code = letter.unicode();
        return (code >= 0x2e80 && code <= 0xa4cf) || (code >= 0xac00 && code <= 0xd7a3) ||
               (code >= 0xff01 && code <= 0xff60);
    };
    return text.size() + std::ranges::count_if(text, isWide);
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
    QList<qsizetype> widths(rows.first().size());
    for (const QStringList& row : rows) {
        std::ranges::transform(row, widths, widths.begin(),
                               [](const QString& cell, qsizetype width) { return std::max(width, columnsOf(cell)); });
    }
    for (QStringList row : rows) {
        for (qsizetype column = 0; column + 1 < row.size(); ++column) {
            row[column] += QString(widths[column] - columnsOf(row[column]), ' ');
        }
        printLine(row.join("  "));
    }
}

bool printProblems(const Problems& problems, const QString& file) {
    for (const Problem& problem : problems) {
        printError(describe(problem, file));
    }
    return errorCount(problems) == 0;
}

int terminalColumns() {
    winsize size{};
    if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || qEnvironmentVariable("TERM") == "dumb") {
        return 0;
    }
    return size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace paceline
