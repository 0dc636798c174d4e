#include "core/export/exports.h"

#include "core/support/files.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace paceline {
namespace {

std::filesystem::path realPlaceOf(const QString& path) {
    std::error_code unreachable; // Writing there will say why.
    return std::filesystem::weakly_canonical(std::filesystem::absolute(toPath(path), unreachable), unreachable);
}

} // namespace

StepRange StepRange::parse(const QString& text) {
    static const QRegularExpression form(R"(^\s*([0-9]{0,18})\s*(-?)\s*([0-9]{0,18})\s*$)");
    const QRegularExpressionMatch match = form.match(text);
    const QString first = match.captured(1);
    const bool single = match.captured(2).isEmpty();
    const QString last = single ? first : match.captured(3);
    const StepRange range{first.toLongLong(), last.isEmpty() ? StepRange().last : last.toLongLong()};
    if ((first + last).isEmpty() || (single && !match.captured(3).isEmpty()) || range.first > range.last) {
        throw Failure(message("bad_steps", "'%1' is not a range of steps. Give the first and the last, such as "
                                           "100-200; either may be left out.")
                          .arg(text));
    }
    return range;
}

void ExportRequest::checkCancelled() const {
    if (cancelled != nullptr && *cancelled) {
        throw Failure(message("export_cancelled", "The export was cancelled. %1 is as it was.").arg(path));
    }
}

void ExportRequest::requireStepsFound(bool found) const {
    if (!found && !steps.isAll()) {
        throw Failure(message("bad_steps", "%1 has recorded nothing in those steps. Choose steps that it has taken.")
                          .arg(run.label()));
    }
}

Exported Exported::to(const QString& path) {
    return {message("exported", "Wrote %1").arg(path)};
}

void requireApartFromRuns(const RunDirectory& run, const QString& path) {
    static const QRegularExpression kept(
        R"(^((run|notes|figures|best|work)\.json|supervisor\.(journal|lock|log)|patch\.lock|)"
        R"(attempts|checkpoints|artifacts|code|work|outputs|control)$)");
    if (path == "-") {
        throw Failure(message("cannot_write", "This can't be written to standard output. Give a file's name."));
    }
    const std::filesystem::path target = realPlaceOf(path);
    bool taken = !run.runFile().isEmpty() && !target.empty() && target == realPlaceOf(run.runFile());
    for (std::filesystem::path place = target; !taken && place.has_relative_path(); place = place.parent_path()) {
        const QString folder = toText(place.parent_path());
        taken = kept.match(toText(place.filename())).hasMatch() && RunDirectory::isRun(folder) &&
                QFileInfo::exists(folder + "/attempts");
    }
    if (taken) {
        throw Failure(
            message("run_own_file", "%1 is among a run's own files, which must stay as they are. Choose another place.")
                .arg(path));
    }
}

} // namespace paceline
