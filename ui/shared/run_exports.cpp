#include "ui/shared/run_exports.h"

#include "core/runs/series/run_data.h"
#include "ui/report/report.h"
#include "ui/widgets/parts.h"

#include <QDialog>
#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>
#include <QRegularExpressionValidator>

namespace paceline {
namespace {

FileExport::Job reportExportJob(const QList<RunDirectory>& runs) {
    const auto write = [runs](const QString& path, const std::atomic<bool>& /*cancelled*/) {
        writeReport(runs, path);
        return FileExport::Result();
    };
    return {.write = write};
}

/// Makes a job of one of the functions in core/export/exports.h.
FileExport::Job runExportJob(ExportResult (*exportFunction)(const ExportRequest&), const RunDirectory& run,
                             const StepRange& steps = {}, const QString& checkpoint = {}) {
    const auto write = [exportFunction, run, steps, checkpoint](const QString& path,
                                                                const std::atomic<bool>& cancelled) {
        const ExportResult exported = exportFunction(
            {.run = run, .path = path, .steps = steps, .cancelled = &cancelled, .checkpoint = checkpoint});
        FileExport::Result result{.text = wording(exported.outcome)};
        for (const Message& warning : exported.warnings) {
            result.warnings << wording(warning);
        }
        return result;
    };
    return {.write = write, .cancellable = true};
}

QLineEdit* addStepInput(QGridLayout* grid, int row, const QString& label, const char* name, qint64 step) {
    auto* input = new QLineEdit(QString::number(std::max<qint64>(1, step)));
    input->setObjectName(name);
    input->setAccessibleName(label);
    input->setAlignment(Qt::AlignRight);
    // Any number of up to 18 digits fits a qint64.
    input->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{1,18}"), input));
    grid->addWidget(makeLabel(label), row, 0);
    grid->addWidget(input, row, 1);
    return input;
}

} // namespace

void RunExports::addToMenu(QMenu& menu, const std::function<const RunData&()>& currentRun) {
    menu.setToolTipsVisible(true);
    const auto addEntry = [&](const QString& text, const char* name, const auto& startExport) {
        QAction* action = menu.addAction(text, this, [currentRun, startExport] {
            // The directory is copied, because the window may show another run by the time that a dialog closes.
            const RunDirectory run = currentRun().directory();
            startExport(run);
        });
        action->setObjectName(name);
        connect(this, &FileExport::busyChanged, action, [this, action] {
            action->setEnabled(busyReason().isEmpty());
            action->setToolTip(plainToolTip(busyReason()));
        });
    };
    addEntry(tr("Export the report as HTML, PDF or Markdown…"), "exportReportAs",
             [this](const RunDirectory& run) { askForReport({run}, run.path()); });
    addEntry(tr("Export the metrics as CSV…"), "exportCsv", [this](const RunDirectory& run) { askForCsv(run); });
    addEntry(tr("Export the metrics for TensorBoard…"), "exportTensorBoard",
             [this, &menu](const RunDirectory& run) { askForTensorBoardFolder(run, menu.parentWidget()); });
    addEntry(tr("Export the timeline for Perfetto…"), "exportTrace",
             [this](const RunDirectory& run) { askForTrace(run, {}); });
    addEntry(tr("Export some steps of the timeline…"), "exportTraceSteps",
             [this, &menu, currentRun](const RunDirectory& run) {
                 if (const auto steps = askForStepRange(currentRun().state().step, menu.parentWidget())) {
                     askForTrace(run, *steps);
                 }
             });
    addEntry(tr("Export the model…"), "exportModel",
             [this, currentRun](const RunDirectory& run) { askForModel(run, currentRun().settings(), {}); });
    addEntry(tr("Export the best model…"), "exportBestModel",
             [this, currentRun](const RunDirectory& run) { askForModel(run, currentRun().settings(), "best"); });
}

void RunExports::askForReport(const QList<RunDirectory>& runs, const QString& stem) {
    const QList<Format> formats = {{tr("Web page"), {".html"}}, {tr("PDF"), {".pdf"}}, {tr("Markdown"), {".md"}}};
    askAndWrite(tr("Export the report"), stem, formats, reportExportJob(runs));
}

void RunExports::writeReportTo(const QList<RunDirectory>& runs, const QString& path) {
    writeTo(path, reportExportJob(runs));
}

void RunExports::askForCsv(const RunDirectory& run) {
    const QList<Format> formats = {{tr("CSV"), {".csv"}}, {tr("Compressed CSV"), {".csv.gz", ".gz"}}};
    askAndWrite(tr("Export the metrics"), run.path(), formats, runExportJob(exportCsv, run));
}

void RunExports::askForTensorBoardFolder(const RunDirectory& run, QWidget* parent) {
    const QString logFolder =
        QFileDialog::getExistingDirectory(parent, tr("Choose TensorBoard's log folder"), QFileInfo(run.path()).path());
    if (!logFolder.isEmpty()) {
        // Each run gets a subfolder, so that TensorBoard can compare all the runs in the log folder.
        writeTo(QDir(logFolder).filePath(run.folderName() + "-events"), runExportJob(exportTensorBoard, run));
    }
}

void RunExports::askForTrace(const RunDirectory& run, const StepRange& steps) {
    const QString nameEnding = steps.isAll() ? "-trace" : QString("-steps-%1-%2").arg(steps.first).arg(steps.last);
    const QList<Format> formats = {{tr("Chrome trace"), {".json"}},
                                   {tr("Compressed Chrome trace"), {".json.gz", ".gz"}}};
    askAndWrite(tr("Export the timeline"), run.path() + nameEnding, formats, runExportJob(exportTrace, run, steps));
}

std::optional<StepRange> RunExports::askForStepRange(qint64 newestStep, QWidget* parent) {
    constexpr qint64 proposedStepCount = 100;
    QDialog dialog(parent);
    dialog.setWindowTitle(tr("Export some steps of the timeline"));
    auto* grid = new QGridLayout(&dialog);
    grid->setContentsMargins(20, 20, 20, 20);
    grid->setSpacing(12);
    grid->addWidget(makeLabel(tr("A trace of fewer steps is smaller, and opens faster."), "muted"), 0, 0, 1, 2);
    const QLineEdit* first = addStepInput(grid, 1, tr("First step"), "firstStep", newestStep - proposedStepCount + 1);
    const QLineEdit* last = addStepInput(grid, 2, tr("Last step"), "lastStep", newestStep);
    QPushButton* cancel = makeButton(tr("Cancel"), "decline");
    QPushButton* confirm = makeButton(tr("Export…"), "confirm", "accent");
    grid->addLayout(makeRow({}, {cancel, confirm}), 3, 0, 1, 2);
    confirm->setDefault(true);

    const auto typedRange = [first, last] {
        return StepRange{.first = first->text().toLongLong(), .last = last->text().toLongLong()};
    };
    const auto validate = [first, last, confirm, typedRange] {
        const StepRange range = typedRange();
        const bool isValid = first->hasAcceptableInput() && last->hasAcceptableInput() && range.first <= range.last;
        setDisabledReason(confirm, isValid ? QString() : tr("Give two steps, the earlier one first."));
    };
    connect(first, &QLineEdit::textChanged, confirm, validate);
    connect(last, &QLineEdit::textChanged, confirm, validate);
    connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    connect(confirm, &QPushButton::clicked, &dialog, &QDialog::accept);
    if (dialog.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    return typedRange();
}

void RunExports::askForModel(const RunDirectory& run, const Settings& settings, const QString& checkpoint) {
    // The dialog proposes the first format, which should be the run's own.
    QList<Format> formats = {{tr("Safetensors"), {".safetensors"}}, {tr("PyTorch state dict"), {".pt", ".pth"}}};
    if (settings.workload.artifactRecordFormat == WeightsFormat::Torch) {
        std::ranges::reverse(formats);
    }
    const QString stem = checkpoint.isEmpty() ? run.path() : run.path() + "-" + checkpoint;
    askAndWrite(tr("Export the model"), stem, formats, runExportJob(exportModel, run, {}, checkpoint));
}

} // namespace paceline
