#include "ui/editor/form/share_editor.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/validation/parallel_settings.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/support/files.h"
#include "ui/editor/form/field_row.h"
#include "ui/editor/form/rate_curve.h"
#include "ui/widgets/parts.h"

#include <numeric>

namespace paceline {

ShareEditor::ShareEditor(RunDocument& document, const Theme& theme)
    : document_(document), split_(new OneOfInput), bar_(new ShareBar(theme)), note_(makeFormNote("shareNote")) {
    QLabel* label = makeLabel(tr("Split of the data"));
    label->setWordWrap(true);
    split_->setObjectName("shareSplit");
    split_->add("measured", tr("By measured speed"));
    split_->add("fixed", tr("Fixed"));
    QGridLayout* grid = makeChoiceGrid(this, label, split_);
    grid->addWidget(bar_, 1, 1);
    grid->addWidget(note_, 2, 1);
    connect(split_, &OneOfInput::chosen, this, [this](const QString& word) {
        const bool sync = valueAt(document_.config().settings, "ddp.policy") == "sync";
        word == "measured" ? splitBySpeed() : fixShares(measured_ || !sync);
        refresh();
    });
    connect(bar_, &ShareBar::moved, this, [this] { fixShares(true); });
}

void ShareEditor::setSpeeds(QMap<QString, double> speeds) {
    speeds_ = std::move(speeds);
    refresh();
}

void ShareEditor::refresh() {
    const RunConfig& config = document_.config();
    const bool fixed = rebalancingOf(config.settings) == "never";
    const QList<RankPlace> ranks = namedRanks(config.settings);
    const QJsonArray ratios = valueAt(config.settings, "ddp.partition_ratios").toArray();
    const qsizetype known = replicaCountOf(config);
    const qsizetype replicas = known > 0 ? known : ratios.size();
    std::vector<int> heads(static_cast<size_t>(replicas));
    std::iota(heads.begin(), heads.end(), 0);
    if (known > 0 && known != ranks.size()) {
        std::ranges::transform(parallelSpecOf(config.settings, ranks).replicas, heads.begin(),
                               [](const std::vector<int>& modelGroup) { return modelGroup.front(); });
    }
    QStringList names;
    std::vector<double> weights;
    std::vector<double> speeds;
    for (const int rank : heads) {
        names << (rank < ranks.size() ? ranks[rank].text() : QString());
        speeds.push_back(speeds_.value(QString("%1 %2").arg(rank).arg(names.last())));
        weights.push_back(ratios.size() == replicas ? ratios[names.size() - 1].toDouble() : 1);
    }
    measured_ = !fixed && replicas > 1 && std::ranges::min(speeds) > 0;
    split_->display(fixed ? "fixed" : "measured");
    bar_->setVisible(replicas > 1);
    if (replicas > 1) {
        bar_->display(measured_ ? speeds : weights, heads, names);
    }
    note_->setText(replicas == 0   ? tr("Name each host's devices to see the shares here, and to drag them")
                   : replicas == 1 ? tr("One replica does all of the work")
                   : fixed         ? tr("Drag a boundary to give a faster rank more")
                   : measured_     ? tr("As the last check measured them. Drag to fix them")
                                   : tr("Not measured yet: Check hosts does that. Drag to fix them"));
}

void ShareEditor::splitBySpeed() {
    const bool sync = valueAt(document_.config().settings, "ddp.policy") == "sync";
    document_.edit([&](const QString& text) {
        const KeyPath progressive = {"ddp", "progressive"};
        return withoutValue(sync ? withValue(text, progressive, YamlNode::scalar("true"))
                                 : withoutValue(text, progressive),
                            {"ddp", "partition_ratios"});
    });
}

/// Under sync, shares are fixed and equal without any ratios.
void ShareEditor::fixShares(bool asInTheBar) {
    if (asInTheBar && bar_->isHidden()) {
        Q_EMIT document_.editFailed(tr("Fixed shares need two replicas or more, and each host's devices named."));
        return;
    }
    YamlNode ratios;
    ratios.kind = YamlNode::Kind::List;
    std::ranges::transform(bar_->parts(), std::back_inserter(ratios.children),
                           [](int64_t part) { return YamlNode::scalar(QString::number(part)); });
    document_.edit([&](const QString& text) {
        return withoutValue(asInTheBar ? withValue(text, {"ddp", "partition_ratios"}, ratios) : text,
                            {"ddp", "progressive"});
    });
}

} // namespace paceline
