#pragma once

#include "core/runfile/yaml/problem.h"

#include <QJsonDocument>
#include <QStringList>

namespace paceline {

/// How wide a terminal shows it: Chinese, Japanese and Korean letters take two columns.
qsizetype columnsOf(QStringView text);

/// Control characters in names and logs are shown, not obeyed.
QString printable(QString text);

/// Lines of a log, set off from what is said about them.
QString indented(const QString& lines);

void printLine(const QString& text);
void printError(const QString& text);
void printJson(const QJsonDocument& document);
/// Aligns the cells in columns.
void printTable(const QList<QStringList>& rows);
/// To standard error. Returns true if none is an error.
bool printProblems(const Problems& problems, const QString& file);

/// The terminal's width, or 0 if standard output is a file or a pipe.
int terminalColumns();

} // namespace paceline
