#include "core/runs/directory/run_notes.h"

#include "core/base/file.h"
#include "core/base/message.h"
#include "core/support/files.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

constexpr int notesFormat = 1;

template <typename Change>
RunNotes rewriteNotes(const RunDirectory& run, const Change& change) {
    const Descriptor folder = Descriptor::open(toPath(run.path()), O_RDONLY | O_DIRECTORY);
    ::flock(folder.number(), LOCK_EX);
    RunNotes notes = readNotes(run);
    change(notes);
    const QJsonObject stored{
        {"paceline_notes", notesFormat}, {"tags", QJsonArray::fromStringList(notes.tags)}, {"note", notes.note}};
    writeAtomically(toPath(notesFile(run)), QJsonDocument(stored).toJson().toStdString()); // Not through a link.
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
    const QJsonObject stored = QJsonDocument::fromJson(readFile(file, 1 << 20)).object();
    const int format = stored["paceline_notes"].toInt();
    if (format < 1) {
        throw Failure(message("notes_damaged", "%1 is damaged. Mend it or remove it.").arg(file));
    }
    if (format > notesFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(file)
                          .arg(format));
    }
    return {stored["tags"].toVariant().toStringList(), stored["note"].toString()};
}

QStringList splitTags(const QString& text) {
    static const QRegularExpression gaps(R"([\s,\p{Cc}\x{FF0C}\x{3001}]+)",
                                         QRegularExpression::UseUnicodePropertiesOption);
    QStringList tags = text.split(gaps, Qt::SkipEmptyParts);
    tags.removeDuplicates();
    return tags;
}

RunNotes changeTags(const RunDirectory& run, const QStringList& added, const QStringList& removed) {
    for (const QString& tag : added) {
        if (tag.size() > longestTag) {
            throw Failure(message("tag_too_long", "A tag may have up to %1 characters. Put longer text in the note.")
                              .arg(longestTag));
        }
    }
    return rewriteNotes(run, [&](RunNotes& notes) {
        notes.tags.removeIf([&](const QString& tag) { return removed.contains(tag); });
        notes.tags += added;
        notes.tags.removeDuplicates();
        if (notes.tags.size() > mostTags) {
            throw Failure(message("too_many_tags", "A run may have up to %1 tags. Remove some.").arg(mostTags));
        }
    });
}

RunNotes changeNote(const RunDirectory& run, const QString& note) {
    if (note.size() > longestNote) {
        throw Failure(message("note_too_long", "A note may have up to %1 characters, and this has %2. Shorten it.")
                          .arg(longestNote)
                          .arg(note.size()));
    }
    return rewriteNotes(run, [&](RunNotes& notes) { notes.note = note; });
}

} // namespace paceline
