#include "ui/runs/sweep_form.h"

#include "core/hosts/requirements.h"

#include <QCheckBox>
#include <QStackedWidget>

namespace paceline {
namespace {

/// Even with only two values for each setting, one more setting would make more than maxSweepRuns runs.
constexpr qsizetype maxSweepRows = 6;

} // namespace

SweepForm::SweepForm(const Theme& theme, RunOperations& operations)
    : theme_(theme), operations_(operations), fileLabel_(new ElidedLabel("muted")),
      policiesButton_(makeButton(tr("Compare the three policies"), "sweepPolicies")),
      queueButton_(makeButton(tr("Queue the runs"), "queueSweep", "accent")),
      addRowButton_(makeButton(tr("Vary another setting"), "addSweepAxis", "link")),
      installPackagesBox_(new QCheckBox(tr("Install missing packages on the hosts"))), rowLayout_(new QVBoxLayout),
      notice_(new Banner("sweepNotice")), summaryLabel_(makeLabel({}, "muted")),
      preview_(new TableView(theme, tr("The sweep's runs"), "sweepPreview", /*wideColumn=*/1)),
      bodies_(new QStackedWidget) {
    installPackagesBox_->setObjectName("sweepInstall");
    QPushButton* backButton = makeIconButton(theme.icon("back"), tr("Back to all runs"), "leaveSweep");
    backButton->setShortcut(Qt::Key_Escape);
    QPushButton* configureButton = makeButton(tr("Configure a run"), "sweepConfigure", "accent");
    bodies_->addWidget(
        makeEmptyState(tr("A sweep varies the open run file, but no run file is open."), configureButton));
    bodies_->addWidget(makeForm());
    QVBoxLayout* layout = makePage(this);
    layout->setContentsMargins({});
    layout->addLayout(
        makeRow({backButton, makeLabel(tr("Sweep"), "title"), fileLabel_}, {policiesButton_, queueButton_}));
    layout->addWidget(bodies_, 1);
    addRow("training.lr");

    validationDelay_.setSingleShot(true);
    validationDelay_.setInterval(std::chrono::milliseconds(250));
    connect(&validationDelay_, &QTimer::timeout, this, &SweepForm::validate);
    connect(backButton, &QPushButton::clicked, this, &SweepForm::closed);
    connect(configureButton, &QPushButton::clicked, this, &SweepForm::configureRequested);
    connect(addRowButton_, &QPushButton::clicked, this, [this] { addRow({})->setFocus(); });
    connect(policiesButton_, &QPushButton::clicked, this, [this] {
        const auto makeSweep = [source = source_] { return Sweep::overPolicies(source); };
        operations_.startSweep(makeSweep, installPackagesBox_->isChecked());
    });
    connect(queueButton_, &QPushButton::clicked, this, [this] {
        const auto makeSweep = [sweep = validSweep_.value_or(Sweep())] { return sweep; };
        operations_.startSweep(makeSweep, installPackagesBox_->isChecked());
    });
    connect(&operations, &RunOperations::began, this, &SweepForm::refreshButtons);
    connect(&operations, &RunOperations::ended, this, &SweepForm::refreshButtons);
}

QWidget* SweepForm::makeForm() {
    auto* axesCard = new QWidget;
    QVBoxLayout* axesLayout = makeCard(axesCard);
    axesLayout->addWidget(makeLabel(tr("Settings to vary"), "heading"));
    rowLayout_->setSpacing(0);
    axesLayout->addLayout(rowLayout_);
    axesLayout->addLayout(makeRow({addRowButton_}, {installPackagesBox_}));

    auto* runsCard = new QWidget;
    QVBoxLayout* runsLayout = makeCard(runsCard);
    summaryLabel_->setObjectName("sweepCount");
    summaryLabel_->setWordWrap(true);
    runsLayout->addWidget(makeLabel(tr("Runs"), "heading"));
    runsLayout->addWidget(summaryLabel_);
    runsLayout->addWidget(preview_, 1);
    preview_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);

    auto* form = new QWidget;
    QVBoxLayout* layout = makePage(form);
    layout->setContentsMargins({});
    layout->addWidget(axesCard);
    layout->addWidget(notice_);
    layout->addWidget(runsCard, 1);
    return form;
}

SweepAxisRow* SweepForm::addRow(const QString& key) {
    auto* row = new SweepAxisRow(theme_, key);
    rows_.append(row);
    row->setSource(source_.settings);
    rowLayout_->addWidget(row);
    // In the tab order, the row's inputs go just before the button that adds a row.
    for (QWidget* child : row->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (child->focusPolicy() != Qt::NoFocus) {
            setTabOrder(addRowButton_->previousInFocusChain(), child);
            setTabOrder(child, addRowButton_);
        }
    }
    connect(row, &SweepAxisRow::edited, this, &SweepForm::scheduleValidation);
    connect(row, &SweepAxisRow::removalRequested, this, [this, row] {
        rows_.removeOne(row);
        addRowButton_->setFocus();
        row->deleteLater();
        scheduleValidation();
    });
    scheduleValidation();
    return row;
}

void SweepForm::setSource(const RunConfig& source) {
    // The user's consent to install packages holds only for the file and the packages that it was given for.
    const bool hasSamePackages = requirementsOf(source.settings) == requirementsOf(source_.settings);
    if (source.path != source_.path || !hasSamePackages) {
        installPackagesBox_->setChecked(false);
    }
    source_ = source;
    scheduleValidation();
    if (isVisible()) {
        refreshFromSource();
    }
}

void SweepForm::showEvent(QShowEvent* /*event*/) {
    refreshFromSource();
}

void SweepForm::refreshFromSource() {
    bodies_->setCurrentIndex(source_.path.isEmpty() ? 0 : 1);
    fileLabel_->setText(source_.path);
    // A sweep reads only the file's text, so it would miss an input that the editor has rejected. RunDocument lists
    // the problems of such inputs first, before those of the text.
    const bool hasRejectedInput = !source_.problems.isEmpty() &&
                                  source_.problems.size() > readRunConfig(source_.text, source_.path).problems.size();
    rejectedInputProblem_ = hasRejectedInput ? sweepProblemText({.problem = source_.problems.first()}) : QString();
    installPackagesBox_->setVisible(!requirementsOf(source_.settings).isEmpty());
    for (SweepAxisRow* row : std::as_const(rows_)) {
        row->setSource(source_.settings);
    }
    validate();
}

void SweepForm::scheduleValidation() {
    ++revision_;
    validSweep_.reset();
    noSweepReason_ = tr("The runs are being checked.");
    refreshButtons();
    if (isVisible()) {
        validationDelay_.start();
    }
}

void SweepForm::validate() {
    QList<SweepAxis> axes;
    bool hasInvalidRow = false;
    for (SweepAxisRow* row : std::as_const(rows_)) {
        try {
            if (const std::optional<SweepAxis> axis = row->axis()) {
                axes << *axis;
            }
            row->setProblem({});
        } catch (const Failure& failure) {
            row->setProblem(wording(failure.reason()));
            hasInvalidRow = true;
        }
    }
    ++revision_;
    if (!rejectedInputProblem_.isEmpty()) {
        showNoSweep(tr("Correct the run file in Configure."), rejectedInputProblem_);
        return;
    }
    if (hasInvalidRow) {
        showNoSweep(tr("Correct the values above."));
        return;
    }
    if (axes.isEmpty()) {
        showNoSweep(tr("Give a setting some values. Each combination becomes a run, up to %1.").arg(maxSweepRuns));
        return;
    }
    const auto onDone = [this, revision = revision_, axes](const Sweep& sweep) {
        if (revision == revision_) {
            showSweep(sweep, axes);
        }
    };
    const auto onFailed = [this, revision = revision_](const Message& reason) {
        if (revision == revision_) {
            showNoSweep(tr("Correct the values above."), wording(reason));
        }
    };
    background_.run([source = source_, axes] { return Sweep::over(source, axes); }, onDone, onFailed);
}

void SweepForm::showNoSweep(const QString& reason, const QString& details) {
    validSweep_.reset();
    noSweepReason_ = reason;
    summaryLabel_->setText(reason);
    notice_->showMessage(details, "danger");
    preview_->display({});
    refreshButtons();
}

void SweepForm::showSweep(const Sweep& sweep, const QList<SweepAxis>& axes) {
    showPreview(sweep);
    showErrors(sweep, axes);
    if (sweep.isValid()) {
        validSweep_ = sweep;
        noSweepReason_.clear();
        summaryLabel_->setText(tr("%1 in all. They start in this order as their devices come free, also when the "
                                  "window is closed.")
                                   .arg(sweep.runs.size()));
    } else {
        validSweep_.reset();
        noSweepReason_ = tr("Nothing is queued until every run is valid.");
        summaryLabel_->setText(noSweepReason_);
    }
    refreshButtons();
}

/// Lists the sweep's runs, each with its first error, or else with its first warning.
void SweepForm::showPreview(const Sweep& sweep) {
    Table table{.headings = {tr("Run"), tr("Check")}, .alignment = "ll"};
    for (const SweepRun& run : sweep.runs) {
        const Problems& problems = run.config.problems;
        const auto error = std::ranges::find(problems, false, &Problem::warning);
        if (problems.isEmpty()) {
            table.rows.append({run.label, tr("Valid")});
            table.tones << "";
        } else if (error == problems.end()) {
            table.rows.append({run.label, sweepProblemText({.problem = problems.first()})});
            table.tones << "warning";
        } else {
            table.rows.append({run.label, sweepProblemText({.problem = *error})});
            table.tones << "danger";
        }
    }
    preview_->display(table);
}

/// Shows an error in a varied setting below that setting's row, and any other error in the banner. Each of those places
/// has room for one, so the errors are visited in reverse, and the first one stays.
void SweepForm::showErrors(const Sweep& sweep, const QList<SweepAxis>& axes) {
    QString bannerText;
    auto lastFirst = sweep.problems;
    std::ranges::reverse(lastFirst);
    for (const SweepProblem& entry : std::as_const(lastFirst)) {
        const Problem& problem = entry.problem;
        if (problem.warning) {
            continue;
        }
        const bool isVaried = std::ranges::count(axes, problem.key, &SweepAxis::key) > 0;
        const auto row = std::ranges::find(rows_, problem.key, &SweepAxisRow::key);
        if (isVaried && row != rows_.end()) {
            (*row)->setProblem(wording(problem.message));
        } else {
            bannerText = sweepProblemText(entry);
        }
    }
    notice_->showMessage(bannerText, "danger", tr("Configure"), [this] { Q_EMIT configureRequested(); });
}

void SweepForm::refreshButtons() {
    const QString unavailable = unavailableReason();
    if (!unavailable.isEmpty()) {
        setDisabledReason(queueButton_, unavailable);
        setDisabledReason(policiesButton_, unavailable);
    } else {
        const bool hasPolicy = source_.settings.workloadTraits().usesEngine;
        setDisabledReason(queueButton_, noSweepReason_);
        setDisabledReason(policiesButton_, hasPolicy ? QString() : tr("A script keeps its own averaging."));
    }
    if (policiesButton_->isEnabled()) {
        policiesButton_->setToolTip(plainToolTip(tr("Queues the run file as it is under sync, cadence and async.")));
    }
    const bool isFull = rows_.size() >= maxSweepRows;
    setDisabledReason(addRowButton_, isFull ? tr("The form has room for %1 settings.").arg(maxSweepRows) : QString());
}

QString SweepForm::unavailableReason() const {
    if (source_.path.isEmpty()) {
        return tr("Open a run file first.");
    }
    return operations_.isBusy() ? tr("The last action is not done yet.") : rejectedInputProblem_;
}

} // namespace paceline
