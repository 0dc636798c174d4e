#include "ui/editor/plan_panel.h"

#include "core/runfile/editing/placement_edit.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runs/state/incident.h"
#include "core/support/files.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/figures/plan_figures.h"
#include "ui/widgets/parts.h"

#include <QHeaderView>

namespace paceline {
namespace {

const KeyPath layerPlacementPath = {"model_parallel", "layer_placement"};

/// The values of the settings on which the layers' times depend. A measurement holds for as long as they stay the same.
QJsonArray settingsThatAffectLayerTimes(const Settings& settings) {
    QJsonArray values;
    for (const char* key : {"workload", "cluster", "training.precision", "ddp.mode"}) {
        values.append(valueAt(settings.json, key));
    }
    return values;
}

/// Keeps those cells of a row of PlanFigures::ranks() that the placement changes most, and the total memory.
QStringList mainMemoryColumns(const QStringList& row) {
    constexpr int rank = 0;
    constexpr int parameters = 1;
    constexpr int activations = 5;
    constexpr int totalMemory = 6;
    constexpr int availableMemory = 7;
    return {row[rank], row[parameters], row[activations], row[totalMemory], row[availableMemory]};
}

} // namespace

PlanPanel::PlanPanel(RunDocument& document, const Theme& theme)
    : document_(document), title_(new ElidedLabel("heading")), prediction_(makeLabel({}, "heading")),
      note_(makeLabel({}, "muted")),
      autoPlaceButton_(makeButton(tr("Place automatically"), "placeAutomatically", "link")),
      measureButton_(makeButton({}, "measurePlan")), notice_(new Banner("planNotice")), planViews_(new QWidget),
      stageMap_(new StageMap(theme)), timeline_(new PlanTimeline(theme)),
      memoryTable_(new TableView(theme, tr("Memory by rank"), "planMemory")), check_(this) {
    prediction_->setObjectName("planPrediction");
    note_->setWordWrap(true);
    auto* viewsLayout = new QVBoxLayout(planViews_);
    viewsLayout->setContentsMargins({});
    viewsLayout->setSpacing(8);
    for (QWidget* view : QWidgetList{stageMap_, prediction_, timeline_, note_, memoryTable_}) {
        viewsLayout->addWidget(view);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->setSpacing(8);
    layout->addLayout(makeRow({title_}, {autoPlaceButton_, measureButton_}));
    layout->addWidget(notice_);
    layout->addWidget(planViews_);

    connect(stageMap_, &StageMap::moveProposed, this, &PlanPanel::previewMove);
    connect(stageMap_, &StageMap::moveDropped, this, &PlanPanel::applyPreviewedMove);
    connect(stageMap_, &StageMap::moveCancelled, this, &PlanPanel::refresh);
    connect(autoPlaceButton_, &QPushButton::clicked, this,
            [this] { document_.edit([](const QString& text) { return withoutValue(text, layerPlacementPath); }); });
    connect(measureButton_, &QPushButton::clicked, this, [this] {
        if (check_.isRunning()) {
            check_.cancel();
        } else {
            startMeasuring();
        }
    });
    connect(&check_, &HostCheck::progressed, this, [this](const QString& activity) {
        activity_ = activity;
        refreshStatus();
    });
    connect(&check_, &HostCheck::finished, this, &PlanPanel::applyMeasurement);
    connect(&check_, &HostCheck::failed, this, &PlanPanel::showError);
}

std::shared_ptr<const PlannedRun> PlanPanel::planFor(const RunConfig& config) const {
    const auto error = std::ranges::find_if(config.problems, [](const Problem& problem) { return !problem.warning; });
    if (error != config.problems.end() && !config.planned) {
        throw Failure(error->message);
    }
    if (measurement_ && measuredSettings_ == settingsThatAffectLayerTimes(config.settings)) {
        return std::make_shared<PlannedRun>(config.settings, *measurement_);
    }
    return config.planned;
}

bool PlanPanel::refresh() {
    const RunConfig& config = document_.config();
    previewedText_.clear();
    error_.clear();
    documentPlan_.reset();
    try {
        documentPlan_ = planFor(config);
    } catch (const Failure& failure) {
        error_ = wording(failure.reason());
    }
    timeline_->setMinimumSpanSeconds(0);
    display(documentPlan_);
    autoPlaceButton_->setVisible(config.root.find(layerPlacementPath) != nullptr);
    refreshStatus();
    const bool isShown =
        config.settings.workloadTraits().usesEngine && !traitsOf(workloadKindInText(config)).hasPretrainedModel;
    setVisible(isShown);
    return isShown;
}

void PlanPanel::display(const std::shared_ptr<const PlannedRun>& run) {
    planViews_->setVisible(run != nullptr);
    stageMap_->display(run);
    timeline_->display(run);
    title_->setText(run ? PlanFigures::setUpText(*run) : tr("Plan"));
    if (!run) {
        return;
    }
    const bool isModelParallel = run->plan.spec.ranksPerReplica() > 1;
    prediction_->setText(PlanFigures::prediction(*run));
    note_->setText(tr("%1 Drag a layer or a boundary to place it yourself.").arg(PlanFigures::basis(*run)));
    prediction_->setVisible(isModelParallel || run->measured);
    timeline_->setVisible(isModelParallel);
    note_->setVisible(isModelParallel);
    displayMemory(*run);
}

void PlanPanel::displayMemory(const PlannedRun& run) {
    Table table = PlanFigures::ranks(run);
    table.headings = mainMemoryColumns(table.headings);
    for (QStringList& row : table.rows) {
        row = mainMemoryColumns(row);
    }
    table.alignment.truncate(table.headings.size());
    memoryTable_->display(table);

    constexpr int maxVisibleRows = 8;
    constexpr int frameHeight = 4;
    const int headerHeight = memoryTable_->horizontalHeader()->sizeHint().height();
    const int rowHeight = memoryTable_->verticalHeader()->defaultSectionSize();
    const int visibleRows = std::min(maxVisibleRows, memoryTable_->rowCount());
    memoryTable_->setFixedHeight(frameHeight + headerHeight + rowHeight * visibleRows);
}

void PlanPanel::refreshStatus() {
    const bool isMeasuring = check_.isRunning();
    const bool canClick = isMeasuring || document_.config().isValid();
    measureButton_->setText(isMeasuring ? tr("Cancel") : tr("Measure"));
    setDisabledReason(measureButton_, canClick ? QString() : tr("The run file has problems."));
    if (isMeasuring) {
        notice_->showMessage(activity_ + "…", {});
    } else if (!error_.isEmpty()) {
        notice_->showMessage(error_, "danger");
    } else if (documentPlan_) {
        showAdvice(*documentPlan_);
    } else {
        notice_->showMessage(tr("This run's layers or devices are known only on its hosts. Measure runs the code there "
                                "for a few seconds."),
                             {});
    }
}

void PlanPanel::showAdvice(const PlannedRun& run) {
    const std::vector<Message> warnings = run.forecast.warnings(run.plan);
    if (!warnings.empty()) {
        notice_->showMessage(wording(warnings.front()), "warning");
        return;
    }
    const qsizetype rankCount = run.ranks.size();
    const bool couldBePipeline =
        run.plan.spec.ranksPerReplica() == 1 && rankCount > 1 && std::ssize(run.plan.model.nodes) >= rankCount;
    if (!couldBePipeline) {
        notice_->showMessage({}, {});
        return;
    }
    const auto useOneStagePerRank = [this, rankCount] {
        document_.setUserValue({"model_parallel", "pipeline_config", "num_stages"}, QString::number(rankCount));
    };
    notice_->showMessage(tr("A model too large for one device can run as a pipeline."), {},
                         tr("Use %1 stages").arg(rankCount), useOneStagePerRank);
}

void PlanPanel::showError(const QString& reason) {
    error_ = reason;
    refreshStatus();
}

void PlanPanel::startMeasuring() {
    document_.check();
    measurement_.reset();
    measuredSettings_ = settingsThatAffectLayerTimes(document_.config().settings);
    activity_ = tr("Timing the layers on the hosts");
    check_.start(document_.config(), /*installPackages=*/false, /*profilesLayers=*/true);
    refreshStatus();
}

void PlanPanel::applyMeasurement(const Preflight& result) {
    measurement_ = result.basis;
    refresh();
    const auto error = std::ranges::find(result.findings, Finding::Level::Error, &Finding::level);
    if (error != result.findings.end()) {
        showError(wording(messageAboutHost(error->host, error->text)));
    }
}

void PlanPanel::previewMove(const StageMap::Move& move) {
    const RunConfig& config = document_.config();
    previewedText_.clear();
    error_.clear();
    if (!documentPlan_) {
        return;
    }
    try {
        const QString text = move.movesBoundary()
                                 ? withStageStartingAt(config.text, *documentPlan_, move.stage, move.node)
                                 : withLayerOnMember(config.text, *documentPlan_, move.node, move.member);
        const std::shared_ptr<const PlannedRun> preview = planFor(readRunConfig(text, config.path));
        // A rank that loses its last layer drops out of its replica, which arranges the ranks differently.
        if (!preview || preview->plan.spec.replicas != documentPlan_->plan.spec.replicas) {
            throw Failure(message("rank_left_empty", "That would leave a rank without a layer."));
        }
        timeline_->setMinimumSpanSeconds(documentPlan_->forecast.passSeconds);
        display(preview);
        previewedText_ = text;
    } catch (const Failure& failure) {
        display(documentPlan_);
        // The reason is shown only on the drop. A banner in mid-drag would push the rows from under the pointer.
        error_ = wording(failure.reason());
    }
}

void PlanPanel::applyPreviewedMove() {
    // These are copies, because the edit calls refresh(), which clears both members.
    QString newText = previewedText_;
    const QString refusal = error_;
    if (!newText.isEmpty()) {
        document_.edit([&](const QString& /*text*/) { return newText; });
    }
    refresh();
    if (!refusal.isEmpty()) {
        showError(refusal);
    }
}

} // namespace paceline
