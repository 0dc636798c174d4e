#include "ui/editor/form/share_editor.h"

#include "core/runfile/validation/parallel_settings.h"
#include "core/runfile/validation/rank_rules.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "ui/editor/form/field_row.h"
#include "ui/editor/form/form_notes.h"
#include "ui/editor/form/replica_scaling.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

const KeyPath progressivePath = {"ddp", "progressive"};
const KeyPath partitionRatiosPath = {"ddp", "partition_ratios"};

/// Returns the replicas, weighted by `ddp.partition_ratios` if it has a number for each, and otherwise equally. If the
/// devices aren't known before the launch, the ratios alone give the number of replicas.
std::vector<ShareBar::Replica> replicasWeightedByRatios(const Settings& settings) {
    const QList<RankPlace> ranks = explicitRanks(settings);
    const std::vector<double>& ratios = settings.ddp.partitionRatios;
    const qsizetype knownCount = knownReplicaCount(settings);
    std::vector<std::vector<int>> modelParallelGroups; // It stays empty if each rank is a replica.
    if (knownCount > 0 && knownCount != ranks.size()) {
        modelParallelGroups = parallelSpecOf(settings, ranks).replicas;
    }

    std::vector<ShareBar::Replica> replicas(knownCount > 0 ? static_cast<size_t>(knownCount) : ratios.size());
    for (size_t index = 0; index < replicas.size(); ++index) {
        const int rank = modelParallelGroups.empty() ? static_cast<int>(index) : modelParallelGroups[index].front();
        replicas[index].firstRank = rank;
        if (rank < ranks.size()) {
            replicas[index].device = ranks[rank].text();
        }
        if (ratios.size() == replicas.size()) {
            replicas[index].weight = ratios[index];
        }
    }
    return replicas;
}

} // namespace

ShareEditor::ShareEditor(RunDocument& document, const Theme& theme)
    : document_(document), modeInput_(new OneOfInput), bar_(new ShareBar(theme)), note_(makeFormNote("shareNote")) {
    QLabel* label = makeLabel(tr("Split of the data"));
    label->setWordWrap(true);
    modeInput_->setObjectName("shareSplit");
    modeInput_->addSegment("measured", tr("By measured speed"));
    modeInput_->addSegment("fixed", tr("Fixed"));
    QGridLayout* grid = makeChoiceGrid(this, label, modeInput_);
    grid->addWidget(bar_, 1, 1);
    grid->addWidget(note_, 2, 1);
    connect(modeInput_, &OneOfInput::chosen, this, [this](const QString& word) {
        if (word == "measured") {
            splitBySpeed();
        } else {
            splitInFixedShares();
        }
        refresh(); // If the edit was refused, this puts the buttons back.
    });
    connect(bar_, &ShareBar::sharesEdited, this, &ShareEditor::writeSharesOfBar);
}

void ShareEditor::setCheckedRanks(std::vector<CheckedRank> ranks) {
    checkedRanks_ = std::move(ranks);
    refresh();
}

std::vector<ShareBar::Replica> ShareEditor::weightedBySpeed(std::vector<ShareBar::Replica> replicas) const {
    for (ShareBar::Replica& replica : replicas) {
        const auto checked = std::ranges::find(checkedRanks_, replica.firstRank, &CheckedRank::rank);
        const bool wasChecked =
            checked != checkedRanks_.end() && RankPlace{checked->host, checked->device}.text() == replica.device;
        replica.weight = wasChecked ? checked->samplesPerSecond.value_or(0) : 0;
        if (replica.weight <= 0) {
            return {};
        }
    }
    return replicas;
}

void ShareEditor::refresh() {
    const Settings& settings = document_.config().settings;
    const bool isFixed = rebalancingOf(settings) == Rebalancing::Never;
    const std::vector<ShareBar::Replica> byRatios = replicasWeightedByRatios(settings);
    const std::vector<ShareBar::Replica> bySpeed = weightedBySpeed(byRatios);
    const size_t replicaCount = byRatios.size();
    barShowsSpeeds_ = !isFixed && replicaCount > 1 && !bySpeed.empty();

    modeInput_->display(isFixed ? "fixed" : "measured");
    bar_->setVisible(replicaCount > 1);
    if (replicaCount > 1) {
        bar_->display(barShowsSpeeds_ ? bySpeed : byRatios);
    }
    note_->setText(noteText(replicaCount, isFixed));
}

QString ShareEditor::noteText(size_t replicaCount, bool isFixed) const {
    if (replicaCount == 0) {
        return tr("Name each host's devices to see the shares here, and to drag them");
    }
    if (replicaCount == 1) {
        return tr("One replica does all of the work");
    }
    if (isFixed) {
        return tr("Drag a boundary to give a faster rank more samples");
    }
    return barShowsSpeeds_ ? tr("From the last check's speeds. Drag to set fixed shares")
                           : tr("Not measured yet. Use Check hosts, or drag to set fixed shares");
}

void ShareEditor::splitBySpeed() {
    // Local SGD and a fine-tune follow the measured speeds by default. Otherwise `sync` has to be asked to.
    const Settings& settings = document_.config().settings;
    const bool followsSpeedByDefault =
        settings.policyTraits().usesLocalSteps || settings.workloadTraits().hasPretrainedModel;
    document_.edit([&](const QString& text) {
        const QString edited = followsSpeedByDefault ? withoutValue(text, progressivePath)
                                                     : withValue(text, progressivePath, YamlNode::scalar("true"));
        return withoutValue(edited, partitionRatiosPath);
    });
}

void ShareEditor::splitInFixedShares() {
    if (barShowsSpeeds_ || document_.config().settings.policyTraits().usesLocalSteps) {
        writeSharesOfBar();
    } else if (document_.config().settings.workloadTraits().hasPretrainedModel) {
        document_.setUserValue(progressivePath, "false");
    } else { // Under `sync`, the shares are fixed and equal by default, so no ratios are needed.
        document_.edit([](const QString& text) { return withoutValue(text, progressivePath); });
    }
}

void ShareEditor::writeSharesOfBar() {
    if (bar_->isHidden()) {
        Q_EMIT document_.editFailed(tr("Fixed shares need two replicas or more, and each host's devices named."));
        return;
    }
    QStringList ratios;
    for (const int64_t share : bar_->shares()) {
        ratios << QString::number(share);
    }
    document_.edit([&](const QString& text) {
        return withoutValue(withValue(text, partitionRatiosPath, YamlNode::list(ratios)), progressivePath);
    });
}

} // namespace paceline
