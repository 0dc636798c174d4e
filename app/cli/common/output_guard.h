#pragma once

// Keeps a mistyped -o from replacing a file that Paceline didn't write.

#include <QString>

namespace paceline {

enum class OutputKind : uint8_t { Model, Csv, Trace, Report, Chart, Schema, RunFile };

/// Whether the file that is at `path` has such contents.
bool isOfKind(const QString& path, OutputKind kind);

/// Throws a Failure if `path` is a file with contents of another kind.
void requireSameKind(const QString& path, OutputKind kind);

} // namespace paceline
