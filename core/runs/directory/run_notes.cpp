#include "core/runs/directory/run_notes.h"

#include "core/base/file.h"
#include "core/base/message.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QRegularExpression>

#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

constexpr int notesFormat = 1;

/// The contents of `notes.json`.
struct StoredNotes {
    int format = 0;
    RunNotes notes = {};

    static void fields(auto& self, auto& field) {
        field("paceline_notes", self.format);
        field("tags", self.notes.tags);
        field("note", self.notes.note);
    }
};

/// Reads the notes, applies `change` and writes them back, all under a lock on the run's directory.
template <typename Change>
RunNotes rewriteNotes(const RunDirectory& run, const Change& change) {
    const FileDescriptor folder = FileDescriptor::open(toPath(run.path()), O_RDONLY | O_DIRECTORY);
    ::flock(folder.number(), LOCK_EX);
    RunNotes notes = readNotes(run);
    change(notes);
    const QJsonObject json = toJson(StoredNotes{.format = notesFormat, .notes = notes});
    // Unlike writeFile(), this replaces a symbolic link and not its target. The directory may come from a stranger.
    writeAtomically(toPath(notesFile(run)), QJsonDocument(json).toJson().toStdString());
    return notes;
}

} // namespace

QString notesFile(const RunDirectory& run) {
    return run.path() + "/notes.json";
}

RunNotes readNotes(const RunDirectory& run) {
    const QString file = notesFile(run);
    if (!QFileInfo::exists(file)) {
        return {};
    }
    constexpr qint64 maxFileBytes = 1 << 20;
    const auto stored = parseJson<StoredNotes>(readFile(file, maxFileBytes));
    if (stored.format < 1) {
        throw Failure(message("notes_damaged", "%1 is damaged. Mend it or remove it.").arg(file));
    }
    if (stored.format > notesFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(file)
                          .arg(stored.format));
    }
    return stored.notes;
}

QStringList splitTags(const QString& text) {
    // U+FF0C and U+3001 are the commas of Chinese text.
    static const QRegularExpression separators(R"([\s,\p{Cc}\x{FF0C}\x{3001}]+)",
                                               QRegularExpression::UseUnicodePropertiesOption);
    QStringList tags = text.split(separators, Qt::SkipEmptyParts);
    tags.removeDuplicates();
    return tags;
}

RunNotes changeTags(const RunDirectory& run, const QStringList& added, const QStringList& removed) {
    for (const QString& tag : added) {
        if (tag.size() > maxTagLength) {
            throw Failure(message("tag_too_long", "A tag may have up to %1 characters. Put longer text in the note.")
                              .arg(maxTagLength));
        }
    }
    return rewriteNotes(run, [&](RunNotes& notes) {
        notes.tags.removeIf([&](const QString& tag) { return removed.contains(tag); });
        notes.tags += added;
        notes.tags.removeDuplicates();
        if (notes.tags.size() > maxTags) {
            throw Failure(message("too_many_tags", "A run may have up to %1 tags. Remove some.").arg(maxTags));
        }
    });
}

RunNotes changeNote(const RunDirectory& run, const QString& note) {
    if (note.size() > maxNoteLength) {
        throw Failure(message("note_too_long", "A note may have up to %1 characters, and this has %2. Shorten it.")
                          .arg(maxNoteLength)
                          .arg(note.size()));
    }
    return rewriteNotes(run, [&](RunNotes& notes) { notes.note = note; });
}

} // namespace paceline
