#pragma once

// Keeps a mistyped -o from replacing a file that the user still needs.
//
// A command may replace only a file of the kind that it writes itself. The kind is recognised by the file's contents,
// since its name proves nothing.

#include <QString>

namespace paceline {

/// The kinds of file that commands write.
enum class OutputKind : uint8_t { Model, Csv, Trace, Report, Chart, Schema, RunFile };

/// Whether the existing file at `path` has contents of that kind.
bool isOfKind(const QString& path, OutputKind kind);

/// Throws a Failure if `path` is a file with contents of another kind. A missing or empty file passes.
void requireSameKind(const QString& path, OutputKind kind);

} // namespace paceline
