#include "ui/figures/plan_figures.h"

#include "core/export/plan_json.h"

namespace paceline {

QString PlanFigures::setUpText(const PlannedRun& run) {
    const ParallelSpec& spec = run.plan.spec;
    const size_t replicas = spec.replicas.size();
    const int ranksPerReplica = spec.ranksPerReplica();
    if (ranksPerReplica == 1) {
        return replicas == 1 ? tr("One rank holds the whole model")
                             : tr("Each of %1 ranks holds the whole model").arg(replicas);
    }
    const size_t stages = run.plan.placement.stages.size();
    QStringList parts;
    parts << (replicas == 1 ? tr("1 replica of %1 ranks").arg(ranksPerReplica)
                            : tr("%1 replicas of %2 ranks").arg(replicas).arg(ranksPerReplica));
    parts << (stages == 1 ? tr("1 stage") : tr("%1 stages").arg(stages));
    parts << (spec.microBatches == 1 ? tr("1 micro-batch of %1").arg(spec.microBatchSamples)
                                     : tr("%1 micro-batches of %2").arg(spec.microBatches).arg(spec.microBatchSamples));
    return parts.join(" · ");
}

QString PlanFigures::prediction(const PlannedRun& run) {
    const PlanForecast& forecast = run.forecast;
    const QString idle = percentText(forecast.idleShare);
    if (!run.measured) {
        return tr("Predicted: %1 idle").arg(idle);
    }
    const double stepMilliseconds = forecast.stepSeconds * 1000;
    const QString stepTime = forecast.stepSeconds < 0.1 ? valueText(stepMilliseconds) : countText(stepMilliseconds);
    const QString throughput = countText(static_cast<double>(run.globalBatch) / forecast.stepSeconds);
    return tr("Predicted: %1 idle, %2 ms a step, %3 samples/s").arg(idle, stepTime, throughput);
}

QString PlanFigures::basis(const PlannedRun& run) {
    if (run.measured) {
        return tr("From layers and links timed on the devices. A launch times them again.");
    }
    return tr("Estimated from counts of operations. A launch times the devices, and places automatic layers by their "
              "speed.");
}

Table PlanFigures::ranks(const PlannedRun& run) {
    // If averaging between replicas keeps buffers of its own, they are counted with the gradients.
    const QString workingMemory = run.plan.spec.workingCopies > 1 ? tr("Gradients, averaging") : tr("Gradients");
    Table table{.headings = {tr("Rank"), tr("Parameters"), tr("Weights"), tr("Optimiser"), workingMemory,
                             tr("Activations"), tr("Memory"), tr("Available"), tr("Idle")},
                .alignment = "lrrrrrrrr"};
    for (size_t member = 0; member < run.forecast.members.size(); ++member) {
        const MemberForecast& forecast = run.forecast.members[member];
        const Figure availableBytes = forecast.availableBytes > 0 ? Figure(forecast.availableBytes) : std::nullopt;
        table.rows.append({rankLabel(run, static_cast<int>(member)), countText(forecast.parameters),
                           bytesText(forecast.weightBytes), bytesText(forecast.optimizerBytes),
                           bytesText(forecast.workingBytes), bytesText(forecast.activationBytes),
                           bytesText(forecast.bytes()), bytesText(availableBytes), percentText(forecast.idleShare)});
    }
    return table;
}

Table PlanFigures::layers(const PlannedRun& run) {
    const ExecutionPlan& plan = run.plan;
    Table table{
        .headings = {tr("Layer"), tr("Type"), tr("Output"), tr("Parameters"), tr("Stage"), tr("Ranks"), tr("Split")},
        .alignment = "lllrrll"};
    for (size_t index = 0; index < plan.model.nodes.size(); ++index) {
        const PlanNode& node = plan.model.nodes[index];
        QStringList ranks;
        for (const int member : plan.placement.holders[index]) {
            ranks << QString::number(run.rankOf(member));
        }
        // A layer with a name of its own gets its number in front. A name with a + is that of merged layers.
        QString label = QString::fromStdString(node.name);
        if (node.name != node.keys.front() && !label.contains('+')) {
            label.prepend(QString::fromStdString(node.keys.front()) + " ");
        }
        table.rows.append({label, QString::fromStdString(node.type), QString::fromStdString(shapeText(node.shape)),
                           countText(node.trainedValues()), QString::number(plan.placement.stageOf[index]),
                           ranks.join(", "), splitText(plan, index)});
    }
    return table;
}

QString PlanFigures::rankLabel(const PlannedRun& run, int member) {
    const int rank = run.rankOf(member);
    const RankPlace& place = run.ranks[rank];
    return QString("%1  %2 · %3").arg(QString::number(rank), place.host, place.device);
}

QString PlanFigures::splitText(const ExecutionPlan& plan, size_t node) {
    const std::string name = splitName(plan, node);
    if (name.empty() || plan.model.nodes[node].tensors.empty()) {
        return {};
    }
    if (name == "column") {
        return tr("by column");
    }
    if (name == "row") {
        return tr("by row");
    }
    return name == "heads" ? tr("by heads") : tr("copied");
}

} // namespace paceline
