#pragma once

#include "core/contract/settings.h"
#include "core/export/exports.h"
#include "ui/widgets/file_export.h"

class QMenu;

namespace paceline {

class RunData;

/// Asks where to save a run's report, metrics, timeline or model, and writes it with the same functions as the command
/// line.
class RunExports : public FileExport {
    Q_OBJECT

public:
    using FileExport::FileExport;

    /// Adds an entry for each kind of export. An entry exports the run that `currentRun` returns when it is chosen.
    void addToMenu(QMenu& menu, const std::function<const RunData&()>& currentRun);
    /// Writes one report on all of `runs`, in a format that the user chooses. `stem` is the proposed path.
    void askForReport(const QList<RunDirectory>& runs, const QString& stem);
    void writeReportTo(const QList<RunDirectory>& runs, const QString& path);

private:
    void askForCsv(const RunDirectory& run);
    void askForTensorBoardFolder(const RunDirectory& run, QWidget* parent);
    void askForTrace(const RunDirectory& run, const StepRange& steps);
    /// Returns nothing if the user declines.
    static std::optional<StepRange> askForStepRange(qint64 newestStep, QWidget* parent);
    /// `checkpoint` is "best", or empty for the newest.
    void askForModel(const RunDirectory& run, const Settings& settings, const QString& checkpoint);
};

} // namespace paceline
