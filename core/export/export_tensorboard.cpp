// Exports a run's metrics as TensorBoard event files.

#include "core/export/export_file.h"
#include "core/export/point_stream.h"
#include "core/export/tensorboard_records.h"
#include "core/support/files.h"

#include <QDir>

#include <map>
#include <ranges>
#include <unistd.h>

namespace paceline {
namespace {

/// Removes the files and folders that an export has made, unless the export succeeds. A folder goes only if it is
/// empty.
class ExportRollback {
public:
    ExportRollback() = default;
    ExportRollback(const ExportRollback&) = delete;
    ExportRollback& operator=(const ExportRollback&) = delete;
    ~ExportRollback() {
        std::error_code ignored;
        for (const std::filesystem::path& path : std::views::reverse(paths_)) {
            std::filesystem::remove(path, ignored);
        }
    }

    void add(const QString& path) { paths_.push_back(toPath(path)); }
    void dismiss() { paths_.clear(); }

private:
    std::vector<std::filesystem::path> paths_;
};

/// The name is the same in every export of a run, and differs between runs. So exporting again replaces exactly the
/// run's earlier files.
QString eventFileName(const RunDirectory& run) {
    constexpr qsizetype hashDigits = 12;
    return QString("events.out.tfevents.%1.paceline-%2")
        .arg(run.created().toSecsSinceEpoch())
        .arg(sha256Of(run.id().toStdString()).left(hashDigits));
}

/// The folder that the export writes. It has an event file for the whole run, and a folder rank-N with an event file
/// for each rank. The user's code chooses the metrics' names, so they never become part of a path.
class TensorBoardFolder {
public:
    explicit TensorBoardFolder(const ExportRequest& request)
        : request_(request), fileName_(eventFileName(request.run)) {
        openFile(wholeRun);
    }

    /// `rank` may be `wholeRun`.
    void write(int rank, const std::string& record) {
        if (!files_.contains(rank)) {
            openFile(rank);
        }
        files_.at(rank).write(record);
    }

    /// No file of an earlier export is replaced until all new files are on the disk.
    void commit() {
        for (ExportFile& file : std::views::values(files_)) {
            file.commit();
        }
        for (const int rank : std::views::keys(files_)) {
            std::error_code error;
            std::filesystem::rename(toPath(stagingPath(rank)), toPath(finalPath(rank)), error);
            throwIfFailed(error, finalPath(rank));
        }
        rollback_.dismiss();
        removeFilesOfOtherRanks();
    }

    [[nodiscard]] bool hasOtherEventFiles() const {
        return QDir(request_.path).entryList({"*tfevents*"}, QDir::Files).size() > 1;
    }

private:
    static inline const QString rankFolderPrefix = QStringLiteral("rank-");

    static void throwIfFailed(const std::error_code& error, const QString& path) {
        if (error) {
            throw Failure(
                message("cannot_write", "Cannot write %1: %2. Check the folder, its permissions and the free space.")
                    .arg(path)
                    .arg(error.message()));
        }
    }

    [[nodiscard]] QString folderOf(int rank) const {
        return rank == wholeRun ? request_.path : request_.path + '/' + rankFolderPrefix + QString::number(rank);
    }
    [[nodiscard]] QString finalPath(int rank) const { return folderOf(rank) + '/' + fileName_; }
    /// TensorBoard reads every file that has "tfevents" in its name, so a file has another name until it is complete.
    [[nodiscard]] QString stagingPath(int rank) const {
        return folderOf(rank) + "/.paceline-" + QString::number(::gettid());
    }

    void createFolder(const QString& folder) {
        requireApartFromRuns(request_.run, folder);
        const QFileInfo info(folder);
        if (info.exists() && !info.isDir()) {
            throw Failure(
                message("not_a_folder", "%1 is not a folder. TensorBoard's event files need one.").arg(folder));
        }
        std::error_code error;
        if (std::filesystem::create_directories(toPath(folder), error)) {
            rollback_.add(folder);
        }
        throwIfFailed(error, folder);
    }

    void openFile(int rank) {
        createFolder(folderOf(rank));
        ExportFile& file = files_.try_emplace(rank, request_, stagingPath(rank)).first->second;
        rollback_.add(stagingPath(rank));
        file.write(versionRecord(static_cast<double>(request_.run.created().toSecsSinceEpoch())));
    }

    /// An earlier export of the run may have had ranks that have no points in this one.
    void removeFilesOfOtherRanks() const {
        for (const QString& folder : QDir(request_.path).entryList({rankFolderPrefix + '*'}, QDir::Dirs)) {
            bool isNumber = false;
            const int rank = folder.mid(rankFolderPrefix.size()).toInt(&isNumber);
            if (isNumber && !files_.contains(rank)) {
                QFile::remove(finalPath(rank));
            }
        }
    }

    const ExportRequest& request_;
    QString fileName_;
    /// It is declared before the files, so that it runs after their temporary files have left the folders.
    ExportRollback rollback_;
    std::map<int, ExportFile> files_;
};

/// TensorBoard draws all curves with the same tag in one chart. The prefix gives the ranks a chart of their own.
std::string tensorBoardTag(const PointBatch& batch) {
    // The round trip through QString replaces any bytes that aren't valid UTF-8.
    const std::string metric = QString::fromStdString(batch.metric).toStdString();
    return (batch.rank == wholeRun ? "" : "by_rank/") + metric;
}

} // namespace

ExportResult exportTensorBoard(const ExportRequest& request) {
    TensorBoardFolder folder(request);
    bool hasPoints = false;
    for (const AttemptOutline& attempt : outlineAttempts(request.run)) {
        streamPoints(request, attempt, [&](const PointBatch& batch) {
            const std::string tag = tensorBoardTag(batch);
            for (const Point& point : batch.points) {
                // Steps that a later attempt trained again would make the curve run backwards.
                if (point.step > attempt.lastKeptStep) {
                    continue;
                }
                hasPoints = true;
                const double unixTime = attempt.clockOrigin + point.seconds;
                folder.write(batch.rank, scalarRecord(unixTime, point.step, tag, static_cast<float>(point.value)));
            }
        });
    }
    request.requireStepsFound(hasPoints);
    folder.commit();
    ExportResult result = ExportResult::wrote(request.path);
    if (folder.hasOtherEventFiles()) {
        result.warnings.push_back(message("exported", "%1 also holds other event files, which TensorBoard will mix "
                                                      "with these. Give each run a folder of its own.")
                                      .arg(request.path));
    }
    return result;
}

} // namespace paceline
