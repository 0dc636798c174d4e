#pragma once

// The tags and the note that the user has given a run. They are kept in `notes.json` in the run's directory.
//
// If that file is damaged or of a newer format, the functions here throw a Failure and leave it untouched.

#include "core/runs/directory/run_directory.h"

#include <QStringList>

namespace paceline {

constexpr qsizetype maxTags = 20;
constexpr qsizetype maxTagLength = 40;
constexpr qsizetype maxNoteLength = 10'000;

/// What the user has written about a run.
struct RunNotes {
    QStringList tags;
    QString note;

    bool operator==(const RunNotes&) const = default;
};

QString notesFile(const RunDirectory& run);
RunNotes readNotes(const RunDirectory& run);

/// Splits what the user typed at commas and spaces, and drops duplicates.
QStringList splitTags(const QString& text);

/// Adds and removes tags, and returns the new notes. What another process has changed meanwhile is kept.
RunNotes changeTags(const RunDirectory& run, const QStringList& added, const QStringList& removed);
/// Replaces the note, and returns the new notes. Tags that another process has changed meanwhile are kept.
RunNotes changeNote(const RunDirectory& run, const QString& note);

} // namespace paceline
