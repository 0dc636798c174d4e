#pragma once

// What the user has written about a run. It is kept in the run's directory. Calls throw a Failure, and change nothing
// in a file that is damaged or of a newer format.

#include "core/runs/directory/run_directory.h"

#include <QStringList>

namespace paceline {

constexpr qsizetype mostTags = 20;
constexpr qsizetype longestTag = 40;
constexpr qsizetype longestNote = 10'000;

struct RunNotes {
    QStringList tags;
    QString note;

    bool operator==(const RunNotes&) const = default;
};

QString notesFile(const RunDirectory& run);
RunNotes readNotes(const RunDirectory& run);

/// Tags are set apart by commas or spaces.
QStringList splitTags(const QString& text);

/// Each returns the notes as they are now, and keeps what another process has changed meanwhile.
RunNotes changeTags(const RunDirectory& run, const QStringList& added, const QStringList& removed);
RunNotes changeNote(const RunDirectory& run, const QString& note);

} // namespace paceline
