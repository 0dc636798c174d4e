#include "ui/runs/sweep_form.h"

#include "core/runfile/fields/field.h"
#include "core/support/files.h"

#include <QCheckBox>
#include <QStackedWidget>

namespace paceline {
namespace {

/// With two values each, one more would be past the limit of runs.
constexpr qsizetype mostSweepRows = 6;

} // namespace

SweepForm::SweepForm(const Theme& theme, RunChores& chores)
    : theme_(theme), chores_(chores), file_(new ElidedLabel("muted")),
      policies_(makeButton(tr("Compare the three policies"), "sweepPolicies")),
      queue_(makeButton(tr("Queue the runs"), "queueSweep", "accent")),
      add_(makeButton(tr("Vary another setting"), "addSweepAxis", "link")),
      install_(new QCheckBox(tr("Install missing packages on the hosts"))), rowLayout_(new QVBoxLayout),
      notice_(new Banner("sweepNotice")), count_(makeLabel({}, "muted")),
      preview_(new TableView(theme, tr("The sweep's runs"), "sweepPreview", 1)), bodies_(new QStackedWidget) {
    install_->setObjectName("sweepInstall");
    QPushButton* back = makeIconButton(theme.icon("back"), tr("Back to all runs"), "leaveSweep");
    back->setShortcut(Qt::Key_Escape);
    QPushButton* configure = makeButton(tr("Configure a run"), "sweepConfigure", "accent");
    bodies_->addWidget(makeEmptyState(tr("A sweep varies the run file that is open, and none is."), configure));
    bodies_->addWidget(makeForm());
    QVBoxLayout* layout = makePage(this);
    layout->setContentsMargins({});
    layout->addLayout(makeRow({back, makeLabel(tr("Sweep"), "title"), file_}, {policies_, queue_}));
    layout->addWidget(bodies_, 1);
    addRow("training.lr");

    pause_.setSingleShot(true);
    pause_.setInterval(250);
    connect(&pause_, &QTimer::timeout, this, &SweepForm::check);
    connect(back, &QPushButton::clicked, this, &SweepForm::closed);
    connect(configure, &QPushButton::clicked, this, &SweepForm::configureRequested);
    connect(add_, &QPushButton::clicked, this, [this] { addRow({})->setFocus(); });
    connect(policies_, &QPushButton::clicked, this, [this] {
        chores_.sweep([source = source_] { return Sweep::overPolicies(source); }, install_->isChecked());
    });
    connect(queue_, &QPushButton::clicked, this,
            [this] { chores_.sweep([sweep = planned_.value_or(Sweep())] { return sweep; }, install_->isChecked()); });
    connect(&chores, &RunChores::began, this, &SweepForm::refreshButtons);
    connect(&chores, &RunChores::ended, this, &SweepForm::refreshButtons);
}

QWidget* SweepForm::makeForm() {
    auto* axes = new QWidget;
    QVBoxLayout* inAxes = makeCard(axes);
    inAxes->addWidget(makeLabel(tr("Settings to vary"), "heading"));
    rowLayout_->setSpacing(0);
    inAxes->addLayout(rowLayout_);
    inAxes->addLayout(makeRow({add_}, {install_}));
    auto* runs = new QWidget;
    QVBoxLayout* inRuns = makeCard(runs);
    count_->setObjectName("sweepCount");
    count_->setWordWrap(true);
    inRuns->addWidget(makeLabel(tr("Runs"), "heading"));
    inRuns->addWidget(count_);
    inRuns->addWidget(preview_, 1);
    preview_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    auto* form = new QWidget;
    QVBoxLayout* layout = makePage(form);
    layout->setContentsMargins({});
    layout->addWidget(axes);
    layout->addWidget(notice_);
    layout->addWidget(runs, 1);
    return form;
}

SweepAxisRow* SweepForm::addRow(const QString& key) {
    SweepAxisRow* row = rows_.emplace_back(new SweepAxisRow(theme_, key));
    row->setSource(source_.settings);
    rowLayout_->addWidget(row);
    for (QWidget* part : row->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (part->focusPolicy() != Qt::NoFocus) {
            setTabOrder(add_->previousInFocusChain(), part);
            setTabOrder(part, add_);
        }
    }
    connect(row, &SweepAxisRow::edited, this, &SweepForm::noteEdit);
    connect(row, &SweepAxisRow::removalRequested, this, [this, row] {
        rows_.removeOne(row);
        add_->setFocus();
        row->deleteLater();
        noteEdit();
    });
    noteEdit();
    return row;
}

void SweepForm::setSource(const RunConfig& source) {
    const QString packages = "workload.runtime.requirements";
    if (source.path != source_.path || valueAt(source.settings, packages) != valueAt(source_.settings, packages)) {
        install_->setChecked(false);
    }
    source_ = source;
    noteEdit();
    if (isVisible()) {
        showEvent(nullptr);
    }
}

/// The source may change with every key typed elsewhere, so it is looked at only once the form is seen.
void SweepForm::showEvent(QShowEvent* /*event*/) {
    bodies_->setCurrentIndex(source_.path.isEmpty() ? 0 : 1);
    file_->setText(source_.path);
    // Such problems stand before those of the text.
    const bool holds = !source_.problems.isEmpty() &&
                       source_.problems.size() > readRunConfig(source_.text, source_.path).problems.size();
    held_ = holds ? sweepProblemText({source_.problems.first(), {}}) : QString();
    install_->setVisible(!valueAt(source_.settings, "workload.runtime.requirements").toArray().isEmpty());
    std::ranges::for_each(rows_, [this](SweepAxisRow* row) { row->setSource(source_.settings); });
    check();
}

void SweepForm::noteEdit() {
    ++edition_;
    planned_.reset();
    blocked_ = tr("The runs are being checked.");
    refreshButtons();
    if (isVisible()) {
        pause_.start();
    }
}

void SweepForm::check() {
    QList<SweepAxis> axes;
    bool wrong = false;
    for (SweepAxisRow* row : std::as_const(rows_)) {
        try {
            if (const std::optional<SweepAxis> axis = row->axis()) {
                axes << *axis;
            }
            row->setProblem({});
        } catch (const Failure& failure) {
            row->setProblem(wording(failure.reason()));
            wrong = true;
        }
    }
    const int edition = ++edition_;
    if (!held_.isEmpty()) {
        refuse(tr("Correct the run file in Configure."), held_);
        return;
    }
    if (wrong || axes.isEmpty()) {
        refuse(wrong ? tr("Correct the values above.")
                     : tr("Give a setting some values. Each combination becomes a run, up to %1.").arg(mostSweepRuns));
        return;
    }
    background_.run([source = source_, axes] { return Sweep::over(source, axes); },
                    [this, edition, axes](const Sweep& sweep) {
                        if (edition == edition_) {
                            showPlan(sweep, axes);
                        }
                    },
                    [this, edition](const Message& reason) {
                        if (edition == edition_) {
                            refuse(tr("Correct the values above."), wording(reason));
                        }
                    });
}

void SweepForm::refuse(const QString& reason, const QString& notice) {
    planned_.reset();
    blocked_ = reason;
    count_->setText(reason);
    notice_->say(notice, "danger");
    preview_->display({});
    refreshButtons();
}

void SweepForm::showPlan(const Sweep& sweep, const QList<SweepAxis>& axes) {
    Table table{{tr("Run"), tr("Check")}, "ll"};
    for (const SweepRun& run : sweep.runs) {
        const Problems& problems = run.config.problems;
        const auto error = std::ranges::find(problems, false, &Problem::warning);
        table.rows.append(
            {run.label, problems.isEmpty()
                            ? tr("Valid")
                            : sweepProblemText({error != problems.end() ? *error : problems.first(), {}})});
        table.tones << (problems.isEmpty() ? "" : run.config.isValid() ? "warning" : "danger");
    }
    preview_->display(table);
    QString elsewhere;
    for (qsizetype index = sweep.problems.size(); index-- > 0;) { // Backwards, so that the first has the last word.
        const SweepProblem& one = sweep.problems[index];
        const bool ofAxis = std::ranges::count(axes, one.problem.key, &SweepAxis::key) > 0;
        const auto row = std::ranges::find(rows_, one.problem.key, &SweepAxisRow::key);
        if (!one.problem.warning && ofAxis && row != rows_.end()) {
            (*row)->setProblem(wording(one.problem.message));
        } else if (!one.problem.warning) {
            elsewhere = sweepProblemText(one);
        }
    }
    notice_->say(elsewhere, "danger", tr("Configure"), [this] { Q_EMIT configureRequested(); });
    planned_ = sweep.isValid() ? std::optional(sweep) : std::nullopt;
    blocked_ = sweep.isValid() ? QString() : tr("Nothing is queued until every run is valid.");
    count_->setText(sweep.isValid()
                        ? tr("%1 in all. They start in this order as their devices come free, also when the "
                             "window is closed.")
                              .arg(sweep.runs.size())
                        : blocked_);
    refreshButtons();
}

void SweepForm::refreshButtons() {
    const QString always = source_.path.isEmpty() ? tr("Open a run file first.")
                           : chores_.isBusy()     ? tr("The last action is not done yet.")
                                                  : held_;
    setBlocked(queue_, always.isEmpty() ? blocked_ : always);
    setBlocked(policies_, always.isEmpty() && workloadKind(source_.settings) == WorkloadKind::Script
                              ? tr("A script keeps its own averaging.")
                              : always);
    if (policies_->isEnabled()) {
        policies_->setToolTip(plainTip(tr("Queues the run file as it is under sync, cadence and async.")));
    }
    setBlocked(add_,
               rows_.size() < mostSweepRows ? QString() : tr("The form has room for %1 settings.").arg(mostSweepRows));
}

} // namespace paceline
