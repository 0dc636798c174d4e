#include "core/export/exports.h"

#include "core/support/files.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace paceline {
namespace {

/// Follows symbolic links as far as the path exists. The result is empty if the path can't be reached.
std::filesystem::path canonicalTarget(const QString& path) {
    std::error_code ignored; // Writing to the path will report the same error.
    return std::filesystem::weakly_canonical(std::filesystem::absolute(toPath(path), ignored), ignored);
}

/// Whether `target` is, or lies within, a file or folder whose name a run directory reserves.
bool isReservedByAnyRun(const std::filesystem::path& target) {
    // It matches whole names, such as run.json, supervisor.lock and checkpoints.
    static const QRegularExpression reservedName(
        R"(^((run|notes|figures|best|work)\.json|supervisor\.(journal|lock|log)|patch\.lock|)"
        R"(attempts|checkpoints|artifacts|code|work|outputs|control)$)");
    for (std::filesystem::path entry = target; entry.has_relative_path(); entry = entry.parent_path()) {
        const QString folder = toText(entry.parent_path());
        const bool hasReservedName = toText(entry.filename()).contains(reservedName);
        if (hasReservedName && RunDirectory::isRun(folder) && QFileInfo::exists(folder + "/attempts")) {
            return true;
        }
    }
    return false;
}

} // namespace

StepRange StepRange::parse(const QString& text) {
    // It matches 100-200, 100-, -200 and 100. Numbers of up to 18 digits always fit into 64 bits.
    static const QRegularExpression form(R"(^\s*([0-9]{0,18})\s*(-?)\s*([0-9]{0,18})\s*$)");
    const QRegularExpressionMatch match = form.match(text);
    const QString firstNumber = match.captured(1);
    const bool hasDash = !match.captured(2).isEmpty();
    const QString secondNumber = match.captured(3);

    StepRange range{.first = firstNumber.toLongLong()};
    if (!hasDash) {
        range.last = range.first;
    } else if (!secondNumber.isEmpty()) {
        range.last = secondNumber.toLongLong();
    }
    const bool hasNumber = !firstNumber.isEmpty() || !secondNumber.isEmpty();
    const bool lacksDash = !hasDash && !secondNumber.isEmpty();
    if (!hasNumber || lacksDash || range.first > range.last) {
        throw Failure(message("bad_steps", "'%1' is not a range of steps. Give the first and the last, such as "
                                           "100-200; either may be left out.")
                          .arg(text));
    }
    return range;
}

void ExportRequest::throwIfCancelled() const {
    if (cancelled != nullptr && *cancelled) {
        throw Failure(message("export_cancelled", "The export was cancelled. %1 is as it was.").arg(path));
    }
}

void ExportRequest::requireStepsFound(bool found) const {
    if (!found && !steps.isAll()) {
        throw Failure(message("bad_steps", "%1 has recorded nothing in those steps. Choose steps that it has taken.")
                          .arg(run.folderName()));
    }
}

ExportResult ExportResult::wrote(const QString& path) {
    return {.outcome = message("exported", "Wrote %1").arg(path)};
}

void requireApartFromRuns(const RunDirectory& run, const QString& path) {
    if (path == "-") {
        throw Failure(message("cannot_write", "This can't be written to standard output. Give a file's name."));
    }
    const std::filesystem::path target = canonicalTarget(path);
    const bool isRunFile = !run.runFile().isEmpty() && !target.empty() && target == canonicalTarget(run.runFile());
    if (isRunFile || isReservedByAnyRun(target)) {
        throw Failure(
            message("run_own_file", "%1 is among a run's own files, which must stay as they are. Choose another place.")
                .arg(path));
    }
}

} // namespace paceline
