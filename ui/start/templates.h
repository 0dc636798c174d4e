#pragma once

// Makes the files of a new project from the templates in resources/templates.
//
// A project is first drafted in memory, so that a form can say what will be written, and is then written. Nothing here
// runs the user's code or replaces a file. All functions but scanPythonFile() throw a Failure.

#include <QStringList>

namespace paceline {

/// A file that is yet to be written.
struct DraftFile {
    QString path = {};
    QByteArray contents = {};
};

/// The files of a new project. The first is the run file.
using Draft = QList<DraftFile>;

/// Drafts a run file and an example workload in Python, which the user can then fill in. `name` is the run's name.
Draft draftSkeleton(const QString& folder, const QString& name);
/// Drafts a run file for the workload that the class or function `factory` in the user's `file` makes. The run file
/// goes beside that file, or beside the package that the file is in.
Draft draftForWorkload(const QString& file, const QString& factory, const QString& name);
/// Drafts a run file beside a torchrun script. `arguments` is split at spaces, except within quotes.
Draft draftForScript(const QString& script, const QString& arguments, const QString& name);
/// Drafts a run file in `folder` that fine-tunes `model` on `data`. The model is a name on the hub or an absolute path.
Draft draftForFineTune(const QString& model, const QString& data, const QString& folder, const QString& name);

/// Throws if one of the draft's files exists.
void checkUnwritten(const Draft& draft);
/// Writes either all of the files or none, and returns the run file's path.
QString writeDraft(const Draft& draft);

/// What the text of a Python file suggests about its use as a workload.
struct PythonOutline {
    QStringList factories;    ///< The public top-level classes and functions. Likely workloads come first.
    bool hasWorkload = false; ///< One of them has a method named `dataset`, as every workload does.
};

/// Searches the file's text, without importing it. The result is empty if the file can't be read.
PythonOutline scanPythonFile(const QString& file);

} // namespace paceline
