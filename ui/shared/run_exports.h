#pragma once

#include "core/export/exports.h"
#include "ui/widgets/file_export.h"

class QMenu;

namespace paceline {

class RunData;

/// The reports and exports that the window offers, through the same calls as the command line.
class RunExports : public FileExport {
    Q_OBJECT

public:
    using FileExport::FileExport;

    /// Adds an entry for each export of the run that `shown` gives at the time.
    void offerIn(QMenu& menu, const std::function<const RunData&()>& shown);
    /// One report of all these runs, in a format of the user's choice.
    void askForReport(const QList<RunDirectory>& runs, const QString& stem);
    void writeReportTo(const QList<RunDirectory>& runs, const QString& path);

private:
    void askForTrace(const RunDirectory& run, const StepRange& steps);
    void askForSteps(const RunDirectory& run, qint64 reached, QWidget* parent);
    void askForEventFolder(const RunDirectory& run, QWidget* parent);
    void askForModel(const RunDirectory& run, const QJsonObject& settings, const QString& checkpoint);
};

} // namespace paceline
