#include "ui/figures/plan_figures.h"

#include "core/export/plan_json.h"

namespace paceline {

QString PlanFigures::setUp(const PlannedRun& run) {
    const ParallelSpec& spec = run.plan.spec;
    const auto stages = run.plan.placement.stages.size();
    if (spec.ranksPerReplica() == 1) {
        return spec.replicas.size() == 1 ? tr("One rank holds the whole model")
                                         : tr("Each of %1 ranks holds the whole model").arg(spec.replicas.size());
    }
    return QStringList{
        spec.replicas.size() == 1 ? tr("1 replica of %1 ranks").arg(spec.ranksPerReplica())
                                  : tr("%1 replicas of %2 ranks").arg(spec.replicas.size()).arg(spec.ranksPerReplica()),
        stages == 1 ? tr("1 stage") : tr("%1 stages").arg(stages),
        spec.microBatches == 1 ? tr("1 micro-batch of %1").arg(spec.microSamples)
                               : tr("%1 micro-batches of %2").arg(spec.microBatches).arg(spec.microSamples)}
        .join(" · ");
}

QString PlanFigures::prediction(const PlannedRun& run) {
    const PlanForecast& forecast = run.forecast;
    if (!run.measured) {
        return tr("Predicted: %1 idle").arg(percentText(forecast.idleShare));
    }
    return tr("Predicted: %1 idle, %2 ms a step, %3 samples/s")
        .arg(percentText(forecast.idleShare),
             forecast.stepSeconds < 0.1 ? valueText(forecast.stepSeconds * 1000)
                                        : countText(forecast.stepSeconds * 1000),
             countText(static_cast<double>(run.globalBatch) / forecast.stepSeconds));
}

QString PlanFigures::basis(const PlannedRun& run) {
    return run.measured ? tr("From layers and links timed on the devices. A launch times them again.")
                        : tr("Estimated from counts of operations. A launch times the devices, and places automatic "
                             "layers by their speed.");
}

QString PlanFigures::rankLabel(const PlannedRun& run, int member) {
    const RankPlace& place = run.ranks[run.rankOf(member)];
    return QString("%1  %2 · %3").arg(QString::number(run.rankOf(member)), place.host, place.device);
}

Table PlanFigures::ranks(const PlannedRun& run) {
    Table table{{tr("Rank"), tr("Parameters"), tr("Weights"), tr("Optimiser"),
                 run.plan.spec.workingCopies > 1 ? tr("Gradients, averaging") : tr("Gradients"), tr("Activations"),
                 tr("Memory"), tr("Available"), tr("Idle")},
                "lrrrrrrrr"};
    for (const MemberForecast& own : run.forecast.members) {
        table.rows.append({rankLabel(run, static_cast<int>(table.rows.size())), countText(own.parameters),
                           bytesText(own.weightBytes), bytesText(own.optimizerBytes), bytesText(own.workingBytes),
                           bytesText(own.activationBytes), bytesText(own.bytes()),
                           bytesText(own.roomBytes > 0 ? Figure(own.roomBytes) : std::nullopt),
                           percentText(own.idleShare)});
    }
    return table;
}

QString PlanFigures::splitText(const ExecutionPlan& plan, size_t node) {
    const std::string name = splitName(plan, node);
    if (name.empty() || plan.model.nodes[node].tensors.empty()) {
        return {};
    }
    return name == "column"  ? tr("by column")
           : name == "row"   ? tr("by row")
           : name == "heads" ? tr("by heads")
                             : tr("copied");
}

Table PlanFigures::layers(const PlannedRun& run) {
    const ExecutionPlan& plan = run.plan;
    Table table{{tr("Layer"), tr("Type"), tr("Output"), tr("Parameters"), tr("Stage"), tr("Ranks"), tr("Split")},
                "lllrrll"};
    for (size_t index = 0; index < plan.model.nodes.size(); ++index) {
        const PlanNode& node = plan.model.nodes[index];
        QStringList ranks;
        std::ranges::for_each(plan.placement.holders[index],
                              [&](int member) { ranks << QString::number(run.rankOf(member)); });
        const QString name = QString::fromStdString(node.name);
        const bool numbered = node.name == node.keys.front() || name.contains('+');
        table.rows.append({numbered ? name : QString::fromStdString(node.keys.front()) + " " + name,
                           QString::fromStdString(node.type), QString::fromStdString(shapeText(node.shape)),
                           countText(node.trainedValues()), QString::number(plan.placement.stageOf[index]),
                           ranks.join(", "), splitText(plan, index)});
    }
    return table;
}

} // namespace paceline
