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
    return {[runs](const QString& path, const std::atomic<bool>& /*cancelled*/) {
        writeReport(runs, path);
        return FileExport::Result();
    }};
}

FileExport::Job runExportJob(Exported (*write)(const ExportRequest&), const RunDirectory& run,
                             const StepRange& steps = {}, const QString& checkpoint = {}) {
    const auto work = [write, run, steps, checkpoint](const QString& path, const std::atomic<bool>& cancelled) {
        const Exported exported = write({run, path, steps, &cancelled, checkpoint});
        FileExport::Result result{wording(exported.outcome)};
        std::ranges::transform(exported.cautions, std::back_inserter(result.cautions), wording);
        return result;
    };
    return {work, true};
}

} // namespace

void RunExports::offerIn(QMenu& menu, const std::function<const RunData&()>& shown) {
    menu.setToolTipsVisible(true);
    const auto offer = [&](const QString& text, const char* name, const auto& begin) {
        // A copy of the directory, since another run may be shown by the time a dialog closes.
        QAction* action = menu.addAction(text, this, [shown, begin] { begin(RunDirectory(shown().directory())); });
        action->setObjectName(name);
        connect(this, &FileExport::obstacleChanged, action, [this, action] {
            action->setEnabled(obstacle().isEmpty());
            action->setToolTip(plainTip(obstacle()));
        });
    };
    offer(tr("Export the report as HTML, PDF or Markdown…"), "exportReportAs",
          [this](const RunDirectory& run) { askForReport({run}, run.path()); });
    offer(tr("Export the metrics as CSV…"), "exportCsv", [this](const RunDirectory& run) {
        ask(tr("Export the metrics"), run.path(), {{tr("CSV"), {".csv"}}, {tr("Compressed CSV"), {".csv.gz", ".gz"}}},
            runExportJob(exportCsv, run));
    });
    offer(tr("Export the metrics for TensorBoard…"), "exportTensorBoard",
          [this, &menu](const RunDirectory& run) { askForEventFolder(run, menu.parentWidget()); });
    offer(tr("Export the timeline for Perfetto…"), "exportTrace",
          [this](const RunDirectory& run) { askForTrace(run, {}); });
    offer(tr("Export some steps of the timeline…"), "exportTraceSteps", [this, &menu, shown](const RunDirectory& run) {
        askForSteps(run, shown().state().step, menu.parentWidget());
    });
    offer(tr("Export the model…"), "exportModel",
          [this, shown](const RunDirectory& run) { askForModel(run, shown().settings(), {}); });
    offer(tr("Export the best model…"), "exportBestModel",
          [this, shown](const RunDirectory& run) { askForModel(run, shown().settings(), "best"); });
}

void RunExports::askForReport(const QList<RunDirectory>& runs, const QString& stem) {
    ask(tr("Export the report"), stem, {{tr("Web page"), {".html"}}, {tr("PDF"), {".pdf"}}, {tr("Markdown"), {".md"}}},
        reportExportJob(runs));
}

void RunExports::writeReportTo(const QList<RunDirectory>& runs, const QString& path) {
    writeTo(path, reportExportJob(runs));
}

void RunExports::askForTrace(const RunDirectory& run, const StepRange& steps) {
    const QString part = steps.isAll() ? "-trace" : QString("-steps-%1-%2").arg(steps.first).arg(steps.last);
    ask(tr("Export the timeline"), run.path() + part,
        {{tr("Chrome trace"), {".json"}}, {tr("Compressed Chrome trace"), {".json.gz", ".gz"}}},
        runExportJob(exportTrace, run, steps));
}

void RunExports::askForSteps(const RunDirectory& run, qint64 reached, QWidget* parent) {
    constexpr qint64 proposedSteps = 100;
    QDialog dialog(parent);
    dialog.setWindowTitle(tr("Export some steps of the timeline"));
    auto* grid = new QGridLayout(&dialog);
    grid->setContentsMargins(20, 20, 20, 20);
    grid->setSpacing(12);
    const auto addBound = [&](int row, const QString& text, const char* name, qint64 step) {
        auto* input = new QLineEdit(QString::number(std::max<qint64>(1, step)));
        input->setObjectName(name);
        input->setAccessibleName(text);
        input->setAlignment(Qt::AlignRight);
        input->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{1,18}"), input));
        grid->addWidget(makeLabel(text), row, 0);
        grid->addWidget(input, row, 1);
        return input;
    };
    grid->addWidget(makeLabel(tr("A trace of fewer steps is smaller, and opens faster."), "muted"), 0, 0, 1, 2);
    const QLineEdit* first = addBound(1, tr("First step"), "firstStep", reached - proposedSteps + 1);
    const QLineEdit* last = addBound(2, tr("Last step"), "lastStep", reached);
    const auto chosen = [=] { return StepRange{first->text().toLongLong(), last->text().toLongLong()}; };
    QPushButton* cancel = makeButton(tr("Cancel"), "decline");
    QPushButton* confirm = makeButton(tr("Export…"), "confirm", "accent");
    grid->addLayout(makeRow({}, {cancel, confirm}), 3, 0, 1, 2);
    confirm->setDefault(true);
    for (const QLineEdit* input : {first, last}) {
        connect(input, &QLineEdit::textChanged, confirm, [=] {
            const bool ordered =
                first->hasAcceptableInput() && last->hasAcceptableInput() && chosen().first <= chosen().last;
            setBlocked(confirm, ordered ? QString() : tr("Give two steps, the earlier one first."));
        });
    }
    connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    connect(confirm, &QPushButton::clicked, &dialog, &QDialog::accept);
    if (dialog.exec() == QDialog::Accepted) {
        askForTrace(run, chosen());
    }
}

/// The run gets a folder of its own within the chosen one, so that TensorBoard can compare all that are there.
void RunExports::askForEventFolder(const RunDirectory& run, QWidget* parent) {
    const QString logs =
        QFileDialog::getExistingDirectory(parent, tr("Choose TensorBoard's log folder"), QFileInfo(run.path()).path());
    if (!logs.isEmpty()) {
        writeTo(QDir(logs).filePath(run.label() + "-events"), runExportJob(exportTensorBoard, run));
    }
}

void RunExports::askForModel(const RunDirectory& run, const QJsonObject& settings, const QString& checkpoint) {
    QList<Format> formats = {{tr("Safetensors"), {".safetensors"}}, {tr("PyTorch state dict"), {".pt", ".pth"}}};
    if (settings["workload"]["artifact_record_format"] == "torch") {
        std::ranges::reverse(formats);
    }
    ask(tr("Export the model"), checkpoint.isEmpty() ? run.path() : run.path() + "-" + checkpoint, formats,
        runExportJob(exportModel, run, {}, checkpoint));
}

} // namespace paceline
