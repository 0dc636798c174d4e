#include "ui/editor/plan_panel.h"

#include "core/runfile/editing/placement_edit.h"
#include "core/runfile/fields/field.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/support/files.h"
#include "ui/figures/plan_figures.h"
#include "ui/widgets/parts.h"

#include <QHeaderView>

namespace paceline {
namespace {

const KeyPath placementPath = {"model_parallel", "layer_placement"};

QJsonArray subjectOf(const RunConfig& config) {
    return {config.settings["workload"], config.settings["cluster"], valueAt(config.settings, "training.precision"),
            valueAt(config.settings, "ddp.mode")};
}

} // namespace

PlanPanel::PlanPanel(RunDocument& document, const Theme& theme)
    : document_(document), setUp_(new ElidedLabel("heading")), prediction_(makeLabel({}, "heading")),
      note_(makeLabel({}, "muted")), automatic_(makeButton(tr("Place automatically"), "placeAutomatically", "link")),
      measure_(makeButton({}, "measurePlan")), notice_(new Banner("planNotice")), pictures_(new QWidget),
      map_(new StageMap(theme)), timeline_(new PlanTimeline(theme)),
      memory_(new TableView(theme, tr("Memory by rank"), "planMemory")), check_(this) {
    prediction_->setObjectName("planPrediction");
    note_->setWordWrap(true);
    auto* pictures = new QVBoxLayout(pictures_);
    pictures->setContentsMargins({});
    pictures->setSpacing(8);
    std::ranges::for_each(std::array<QWidget*, 5>{map_, prediction_, timeline_, note_, memory_},
                          [&](QWidget* part) { pictures->addWidget(part); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->setSpacing(8);
    layout->addLayout(makeRow({setUp_}, {automatic_, measure_}));
    layout->addWidget(notice_);
    layout->addWidget(pictures_);

    connect(map_, &StageMap::moveTried, this, &PlanPanel::tryMove);
    connect(map_, &StageMap::moveDropped, this, &PlanPanel::dropMove);
    connect(map_, &StageMap::moveCancelled, this, &PlanPanel::refresh);
    connect(automatic_, &QPushButton::clicked, this,
            [this] { document_.edit([](const QString& text) { return withoutValue(text, placementPath); }); });
    connect(measure_, &QPushButton::clicked, this, [this] { check_.isRunning() ? check_.cancel() : measure(); });
    connect(&check_, &HostCheck::progressed, this, [this](const QString& activity) {
        activity_ = activity;
        explain();
    });
    connect(&check_, &HostCheck::finished, this, &PlanPanel::takeMeasurement);
    connect(&check_, &HostCheck::failed, this, [this](const QString& reason) {
        error_ = reason;
        explain();
    });
}

std::shared_ptr<const PlannedRun> PlanPanel::planOf(const RunConfig& config) const {
    const auto problem = std::ranges::find(config.problems, false, &Problem::warning);
    if (problem != config.problems.end() && !config.planned) {
        throw Failure(problem->message);
    }
    return basis_ && measuredFor_ == subjectOf(config) ? std::make_shared<PlannedRun>(config.settings, *basis_)
                                                       : config.planned;
}

bool PlanPanel::refresh() {
    const RunConfig& config = document_.config();
    triedText_.clear();
    error_.clear();
    run_.reset();
    try {
        run_ = planOf(config);
    } catch (const Failure& failure) {
        error_ = wording(failure.reason());
    }
    timeline_->holdScale(0);
    display(run_);
    automatic_->setVisible(config.root.find(placementPath) != nullptr);
    explain();
    setVisible(workloadKind(config.settings) != WorkloadKind::Script);
    return !isHidden();
}

void PlanPanel::display(const std::shared_ptr<const PlannedRun>& run) {
    pictures_->setVisible(run != nullptr);
    map_->display(run);
    timeline_->display(run);
    setUp_->setText(run ? PlanFigures::setUp(*run) : tr("Plan"));
    if (!run) {
        return;
    }
    const bool modelParallel = run->plan.spec.ranksPerReplica() > 1;
    prediction_->setText(PlanFigures::prediction(*run));
    note_->setText(tr("%1 Drag a layer or a boundary to place it yourself.").arg(PlanFigures::basis(*run)));
    prediction_->setVisible(modelParallel || run->measured);
    timeline_->setVisible(modelParallel);
    note_->setVisible(modelParallel);
    // The parts that the layout changes most, and their sum.
    Table table = PlanFigures::ranks(*run);
    const auto narrow = [](QStringList& row) { row = {row[0], row[1], row[5], row[6], row[7]}; };
    narrow(table.headings);
    std::ranges::for_each(table.rows, narrow);
    table.alignment.truncate(table.headings.size());
    memory_->display(table);
    memory_->setFixedHeight(memory_->horizontalHeader()->sizeHint().height() + 4 +
                            memory_->verticalHeader()->defaultSectionSize() * std::min(8, memory_->rowCount()));
}

void PlanPanel::explain() {
    measure_->setText(check_.isRunning() ? tr("Cancel") : tr("Measure"));
    setBlocked(measure_,
               document_.config().isValid() || check_.isRunning() ? QString() : tr("The run file has problems."));
    const std::vector<Message> warnings = run_ ? run_->forecast.warnings(run_->plan) : std::vector<Message>();
    const qsizetype stages = run_ ? std::min<qsizetype>(run_->ranks.size(), std::ssize(run_->plan.model.nodes)) : 0;
    if (check_.isRunning()) {
        notice_->say(activity_ + "…", {});
    } else if (!error_.isEmpty()) {
        notice_->say(error_, "danger");
    } else if (!run_) {
        notice_->say(
            tr("Only the hosts can tell this run's layers or devices. Measure runs its code there for a few seconds."),
            {});
    } else if (!warnings.empty()) {
        notice_->say(wording(warnings.front()), "warning");
    } else if (run_->plan.spec.ranksPerReplica() == 1 && stages == run_->ranks.size() && stages > 1) {
        notice_->say(tr("A model that is too large for one device can be divided."), {},
                     tr("Use %1 stages").arg(stages), [this, stages] {
                         document_.setTyped({"model_parallel", "pipeline_config", "num_stages"},
                                            QString::number(stages));
                     });
    } else {
        notice_->say({}, {});
    }
}

void PlanPanel::measure() {
    document_.check();
    basis_.reset();
    measuredFor_ = subjectOf(document_.config());
    activity_ = tr("Timing the layers on the hosts");
    check_.start(document_.config(), false, true);
    explain();
}

void PlanPanel::takeMeasurement(const Preflight& result) {
    basis_ = result.basis;
    refresh();
    if (const auto failed = std::ranges::find(result.findings, Finding::Level::Error, &Finding::level);
        failed != result.findings.end()) {
        error_ = wording(Incident{{}, {}, failed->host, failed->text}.located());
        explain();
    }
}

void PlanPanel::tryMove(const StageMap::Move& move) {
    const RunConfig& config = document_.config();
    triedText_.clear();
    error_.clear();
    if (!run_) {
        return;
    }
    try {
        const QString text = move.stage >= 0 ? withStageAt(config.text, *run_, move.stage, move.node)
                                             : withLayerOn(config.text, *run_, move.node, move.member);
        const std::shared_ptr<const PlannedRun> tried = planOf(readRunConfig(text, config.path));
        if (!tried || tried->plan.spec.replicas != run_->plan.spec.replicas) {
            throw Failure(message("rank_left_empty", "That would leave a rank without a layer."));
        }
        timeline_->holdScale(run_->forecast.passSeconds);
        display(tried);
        triedText_ = text;
    } catch (const Failure& failure) {
        display(run_);
        error_ = wording(failure.reason());
    }
}

/// A refusal is told only now: a banner that came in mid-drag would move the rows from under the pointer.
void PlanPanel::dropMove() {
    QString text = triedText_;
    const QString refusal = error_;
    if (!text.isEmpty()) {
        document_.edit([&](const QString&) { return text; });
    }
    refresh();
    if (!refusal.isEmpty()) {
        error_ = refusal;
        explain();
    }
}

} // namespace paceline
