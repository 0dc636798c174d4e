#include "core/export/export_events.h"
#include "core/export/export_file.h"
#include "core/export/export_source.h"
#include "core/support/files.h"

#include <QDir>

#include <map>
#include <ranges>
#include <unistd.h>

namespace paceline {
namespace {

/// An event file for the whole run, and one in a folder for each rank. No name of a metric is part of a path.
class EventFolder {
public:
    explicit EventFolder(const ExportRequest& request)
        : request_(request), name_(QString("events.out.tfevents.%1.paceline-%2")
                                       .arg(request.run.created().toSecsSinceEpoch())
                                       .arg(sha256Of(request.run.id().toStdString()).left(12))) {
        fileOf(wholeRun);
    }
    EventFolder(const EventFolder&) = delete;
    EventFolder& operator=(const EventFolder&) = delete;

    ExportFile& fileOf(int rank) {
        if (const auto known = files_.find(rank); known != files_.end()) {
            return known->second;
        }
        makeFolder(folderOf(rank));
        ExportFile& file = files_.try_emplace(rank, request_, stagedPath(rank)).first->second;
        leftovers_.paths.push_back(toPath(stagedPath(rank)));
        file.write(versionRecord(static_cast<double>(request_.run.created().toSecsSinceEpoch())));
        return file;
    }

    /// No file of an earlier export is replaced until all are on the disk.
    void commit() {
        std::ranges::for_each(files_ | std::views::values, &ExportFile::commit);
        for (const int rank : files_ | std::views::keys) {
            const QString path = folderOf(rank) + '/' + name_;
            std::error_code error;
            std::filesystem::rename(toPath(stagedPath(rank)), toPath(path), error);
            failOn(error, path);
        }
        leftovers_.paths.clear();
        for (const QString& folder : QDir(request_.path).entryList({"rank-*"}, QDir::Dirs)) {
            bool numbered = false;
            if (const int rank = folder.mid(5).toInt(&numbered); numbered && !files_.contains(rank)) {
                QFile::remove(folderOf(rank) + '/' + name_);
            }
        }
    }

    [[nodiscard]] bool holdsOtherEvents() const {
        return QDir(request_.path).entryList({"*tfevents*"}, QDir::Files).size() > 1;
    }

private:
    /// What an export that fails has made. A folder goes only if it is empty.
    struct Leftovers {
        std::vector<std::filesystem::path> paths;

        ~Leftovers() {
            std::error_code kept;
            for (const std::filesystem::path& path : std::views::reverse(paths)) {
                std::filesystem::remove(path, kept);
            }
        }
    };

    static void failOn(const std::error_code& error, const QString& path) {
        if (error) {
            throw Failure(
                message("cannot_write", "Cannot write %1: %2. Check the folder, its permissions and the free space.")
                    .arg(path)
                    .arg(error.message()));
        }
    }

    [[nodiscard]] QString folderOf(int rank) const {
        return rank == wholeRun ? request_.path : request_.path + "/rank-" + QString::number(rank);
    }

    /// TensorBoard reads every file with "tfevents" in its name, so a file takes that name last.
    [[nodiscard]] QString stagedPath(int rank) const {
        return folderOf(rank) + "/.paceline-" + QString::number(::gettid());
    }

    void makeFolder(const QString& folder) {
        requireApartFromRuns(request_.run, folder);
        if (const QFileInfo place(folder); place.exists() && !place.isDir()) {
            throw Failure(
                message("not_a_folder", "%1 is not a folder. TensorBoard's event files need one.").arg(folder));
        }
        std::error_code error;
        if (std::filesystem::create_directories(toPath(folder), error)) {
            leftovers_.paths.push_back(toPath(folder));
        }
        failOn(error, folder);
    }

    const ExportRequest& request_;
    QString name_; ///< The same in every export of the run, and in no other's.
    Leftovers leftovers_;
    std::map<int, ExportFile> files_;
};

} // namespace

Exported exportTensorBoard(const ExportRequest& request) {
    EventFolder folder(request);
    bool found = false;
    for (const AttemptOutline& attempt : outlineAttempts(request.run)) {
        readPoints(request, attempt, [&](const PointBatch& batch) {
            // TensorBoard draws a tag's runs in one chart: the ranks together, and apart from the whole run.
            const std::string tag =
                (batch.rank == wholeRun ? "" : "by_rank/") + QString::fromStdString(batch.metric).toStdString();
            for (const Point& point : batch.points) {
                if (point.step <= attempt.keptUntil) {
                    found = true;
                    folder.fileOf(batch.rank)
                        .write(scalarRecord(attempt.clockOrigin + point.seconds, point.step, tag,
                                            static_cast<float>(point.value)));
                }
            }
        });
    }
    request.requireStepsFound(found);
    folder.commit();
    Exported exported = Exported::to(request.path);
    if (folder.holdsOtherEvents()) {
        exported.cautions.push_back(message("exported", "%1 also holds other event files, which TensorBoard will "
                                                        "mix with these. Give each run a folder of its own.")
                                        .arg(request.path));
    }
    return exported;
}

} // namespace paceline
