#include "core/export/output_folder.h"

#include "core/contract/agent_file_requests.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QDateTime>
#include <QDirIterator>
#include <QJsonDocument>
#include <QScopeGuard>

#include <ranges>

namespace paceline {
namespace {

namespace fs = std::filesystem;

constexpr const char* exportListName = ".paceline-export.json";
constexpr const char* exportScratchPrefix = ".paceline-export-";
constexpr QDir::Filters everyEntry = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;

/// The file that says what an export has written into its folder.
struct ExportList {
    int format = 0;
    std::map<QString, ListedFile> files = {};

    static void fields(auto& self, auto& field) {
        field("paceline_export", self.format);
        field("files", self.files);
    }
};

/// Its `format` is 0 if the folder has none.
ExportList readExportList(const QString& folder) {
    constexpr qint64 maxBytes = 64 << 20;
    const QString path = folder + "/" + exportListName;
    return QFileInfo(path).isFile() ? parseJson<ExportList>(readFile(path, maxBytes)) : ExportList();
}

ListedFile describeExportedFile(const QFileInfo& file) {
    return {.bytes = file.size(), .modifiedMicroseconds = file.lastModified().toMSecsSinceEpoch() * 1000};
}

/// The names of all that is below `folder`, other than folders. Symbolic links are not followed.
QStringList fileNamesBelow(const QString& folder) {
    QStringList names;
    QDirIterator entries(folder, everyEntry, QDirIterator::Subdirectories);
    while (entries.hasNext()) {
        const QFileInfo entry = entries.nextFileInfo();
        if (!entry.isDir() || entry.isSymLink()) {
            names << entry.filePath().mid(folder.size() + 1);
        }
    }
    return names;
}

/// The files of an earlier export that are still as it wrote them. A name that the list has made up can't lead out of
/// the folder, since it must be its own canonical path.
QStringList unchangedExportedFiles(const QString& folder) {
    QStringList names;
    for (const auto& [name, listed] : readExportList(folder).files) {
        const QFileInfo file(folder + "/" + name);
        const ListedFile now = describeExportedFile(file);
        if (file.isFile() && file.canonicalFilePath() == folder + "/" + name && now.bytes == listed.bytes &&
            now.modifiedMicroseconds == listed.modifiedMicroseconds) {
            names << name;
        }
    }
    return names;
}

QString nearestExistingPath(const QString& path) {
    return QFileInfo::exists(path) ? path : nearestExistingPath(QFileInfo(path).path());
}

QString checkedFolderTarget(const ExportRequest& request) {
    requireApartFromRuns(request.run, request.path);
    std::error_code ignored; // The constructor then finds that it can't write there.
    const fs::path target = fs::weakly_canonical(fs::absolute(toPath(request.path), ignored), ignored);
    return QDir::cleanPath(target.empty() ? QFileInfo(request.path).absoluteFilePath() : toText(target));
}

} // namespace

OutputFolder::OutputFolder(const ExportRequest& request) : request_(request), target_(checkedFolderTarget(request)) {
    const QFileInfo existing(nearestExistingPath(target_));
    if (!existing.isDir()) {
        throw Failure(message("cannot_write", "%1 is a file, but this export writes a folder. Choose another name.")
                          .arg(existing.filePath()));
    }
    if (!existing.isWritable()) {
        throw Failure(
            message("cannot_write", "You may not write to %1. Choose another folder.").arg(existing.filePath()));
    }
    if (!request.replacesOtherFiles) {
        requireOnlyEarlierExport();
    }
}

/// The user may have added files to an earlier export, which stay. One that the user has edited would be lost.
void OutputFolder::requireOnlyEarlierExport() const {
    const ExportList earlier = readExportList(target_);
    const auto isLeftOver = [](const QString& name) { return name.startsWith(exportScratchPrefix); };
    if (earlier.format == 0 && !std::ranges::all_of(QDir(target_).entryList(everyEntry), isLeftOver)) {
        throw Failure(message("other_kind", "%1 holds files that no export wrote. Choose a new folder, or add --force "
                                            "to write into this one.")
                          .arg(request_.path));
    }
    const QStringList unchanged = unchangedExportedFiles(target_);
    for (const QString& name : std::views::keys(earlier.files)) {
        if (QFileInfo::exists(target_ + "/" + name) && !unchanged.contains(name)) {
            throw otherFileFailure(name);
        }
    }
}

Failure OutputFolder::otherFileFailure(const QString& name) const {
    return Failure(message("other_kind", "%1 in %2 is not as an export wrote it. Choose a new folder, or replace the "
                                         "file with --force.")
                       .arg(name)
                       .arg(request_.path));
}

QString OutputFolder::scratch() {
    if (!scratch_) {
        scratch_.emplace(nearestExistingPath(target_) + "/" + exportScratchPrefix + "XXXXXX");
    }
    if (!scratch_->isValid()) {
        throw Failure(message("cannot_write", "Cannot write %1: %2").arg(request_.path).arg(scratch_->errorString()));
    }
    return scratch_->path();
}

void OutputFolder::commit() {
    QStringList names = fileNamesBelow(gathered());
    names.removeAll(exportListName);
    ExportList list{.format = 1};
    for (const QString& name : std::as_const(names)) {
        list.files[name] = describeExportedFile(QFileInfo(gathered() + "/" + name));
    }
    writeFile(gathered() + "/" + exportListName, QJsonDocument(toJson(list)).toJson());

    request_.throwIfCancelled();
    try {
        if (QFileInfo::exists(target_)) {
            moveIntoExistingFolder(names);
        } else {
            fs::create_directories(toPath(target_).parent_path());
            fs::rename(toPath(gathered()), toPath(target_));
        }
    } catch (const fs::filesystem_error& error) {
        throw Failure(message("cannot_write", "Cannot write %1: %2").arg(request_.path).arg(error.code().message()));
    }
}

/// The folder itself is kept, since it may hold other files, or be a shell's working folder.
void OutputFolder::moveIntoExistingFolder(const QStringList& names) {
    QStringList replaced = unchangedExportedFiles(target_);
    for (const QString& name : names) {
        const QFileInfo existing(target_ + "/" + name);
        requireApartFromRuns(request_.run, existing.filePath());
        if (existing.isDir()) {
            throw Failure(message("cannot_write", "%1 is a folder, but the export has a file of that name. Move it "
                                                  "away, or choose a new folder.")
                              .arg(existing.filePath()));
        }
        if ((existing.exists() || existing.isSymLink()) && !replaced.contains(name)) {
            if (!request_.replacesOtherFiles) {
                throw otherFileFailure(name);
            }
            replaced << name;
        }
    }
    if (QFileInfo::exists(target_ + "/" + exportListName)) {
        replaced << exportListName;
    }

    std::vector<std::pair<fs::path, fs::path>> moves;
    auto undoMoves = qScopeGuard([&] {
        for (const auto& [from, to] : std::views::reverse(moves)) {
            std::error_code ignored; // The first error is the one to report.
            fs::rename(to, from, ignored);
        }
    });
    const auto move = [&](const QString& name, const QString& fromFolder, const QString& toFolder) {
        const fs::path from = toPath(fromFolder + "/" + name);
        const fs::path to = toPath(toFolder + "/" + name);
        fs::create_directories(to.parent_path());
        fs::rename(from, to);
        moves.emplace_back(from, to);
    };
    for (const QString& name : std::as_const(replaced)) {
        move(name, target_, scratch() + "/replaced");
    }
    for (const QString& name : names + QStringList{exportListName}) {
        move(name, gathered(), target_);
    }
    undoMoves.dismiss();
}

} // namespace paceline
