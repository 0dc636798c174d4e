#pragma once

// Prints lines, tables and JSON for the command line.

#include "core/runfile/yaml/problem.h"

#include <QJsonDocument>
#include <QStringList>

namespace paceline {

/// The ANSI sequence that erases a terminal's line from the cursor on.
constexpr const char* eraseToEndOfLine = "\033[K";

/// The number of columns that a terminal needs for `text`. Chinese, Japanese and Korean characters take two each.
qsizetype displayWidth(QStringView text);

/// Replaces control characters other than line ends and tabs, so that a name or a log can't send commands to the
/// terminal. printLine() and printError() apply it themselves.
QString printable(QString text);

/// Indents the lines of a log, to set them off from what is said about them.
QString indented(const QString& lines);

/// Prints a line on standard output, and flushes it.
void printLine(const QString& text);
/// Prints a line on standard error. Progress notes go there too, so that standard output holds only the result.
void printError(const QString& text);
void printJson(const QJsonDocument& document);
/// Aligns the cells in columns. There must be at least one row, and all rows must be equally long.
void printTable(const QList<QStringList>& rows);
/// Prints a run file's errors and warnings on standard error.
void printProblems(const Problems& problems, const QString& file);

/// The terminal's width. It is 0 if standard output is a file, a pipe or a dumb terminal.
int terminalColumns();

} // namespace paceline
