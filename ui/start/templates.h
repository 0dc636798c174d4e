#pragma once

// The files that a new run starts from. Nothing here runs the user's code or replaces a file; all throw a Failure.

#include <QStringList>

namespace paceline {

/// Files that are yet to be written. The first is the run file.
using Draft = QList<std::pair<QString, QByteArray>>;

Draft draftSkeleton(const QString& folder, const QString& name);
/// The run file goes beside the user's file, or beside the package that it is in.
Draft draftForWorkload(const QString& file, const QString& factory, const QString& name);
/// `arguments` are split at spaces, except within quotes.
Draft draftForScript(const QString& script, const QString& arguments, const QString& name);

/// Throws if one of the files exists.
void checkUnwritten(const Draft& draft);
/// Writes all or none, and returns the run file's path.
QString writeDraft(const Draft& draft);

struct PythonOutline {
    QStringList factories; ///< Its top-level classes and functions, the likeliest first.
    bool hasWorkload = false;
};

/// From the file's text alone. Empty if it can't be read.
PythonOutline outlineOfPython(const QString& file);

} // namespace paceline
