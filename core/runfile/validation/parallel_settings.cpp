#include "core/runfile/validation/parallel_settings.h"

#include "core/runfile/validation/rank_rules.h"

#include <QHash>
#include <QJsonDocument>
#include <QSet>

namespace paceline {
namespace {

/// Finds the ranks that a setting means by host/device, a device, a host or a rank's number. For a name that matches no
/// rank, it throws a PlanFailure that blames the setting `key`. If there are no ranks, every name means rank 0.
class RankFinder {
public:
    explicit RankFinder(const QList<RankPlace>& ranks) : ranks_(ranks) {
        for (int rank = 0; rank < ranks.size(); ++rank) {
            const RankPlace& place = ranks[rank];
            for (const QString& name : QSet{place.text(), place.device, place.host, QString::number(rank)}) {
                ranksByName_[name].push_back(rank);
            }
        }
    }

    [[nodiscard]] bool knowsRanks() const { return !ranks_.isEmpty(); }

    /// A name that several ranks share stands for the next of them each time it appears in the list.
    [[nodiscard]] std::vector<int> findEach(const QStringList& names, const std::string& key) const {
        std::vector<int> found;
        QHash<QString, size_t> mentions;
        for (const QString& name : names) {
            const std::vector<int> matches = ranksNamed(name, key);
            found.push_back(matches[mentions[name] % matches.size()]);
            ++mentions[name];
        }
        return found;
    }

    /// A name that several ranks share is an error.
    [[nodiscard]] int findUnique(const QString& name, const std::string& key) const {
        const std::vector<int> matches = ranksNamed(name, key);
        if (matches.size() > 1) {
            throw PlanFailure(key,
                              message("device_unclear", "'%1' could be rank %2 or rank %3. Give the rank's number, "
                                                        "or host/device with devices that differ, as cpu:0 does.")
                                  .arg(name)
                                  .arg(matches[0])
                                  .arg(matches[1]));
        }
        return matches.front();
    }

private:
    [[nodiscard]] std::vector<int> ranksNamed(const QString& name, const std::string& key) const {
        constexpr qsizetype maxQuotedLength = 80;
        if (!knowsRanks()) {
            return {0};
        }
        const QString trimmedName = name.trimmed();
        for (const QString& spelling : {trimmedName, trimmedName + ":0"}) { // A bare `cuda` is cuda:0.
            if (ranksByName_.contains(spelling)) {
                return ranksByName_.value(spelling);
            }
        }
        throw PlanFailure(key, message("no_such_device", "The run has no device '%1'. Give a rank from 0 to %2, or one "
                                                         "of cluster.hosts: %3.")
                                   .arg(trimmedName.left(maxQuotedLength))
                                   .arg(ranks_.size() - 1)
                                   .arg(firstDevicesText()));
    }

    [[nodiscard]] QString firstDevicesText() const {
        constexpr qsizetype maxListed = 8;
        QStringList names;
        for (const RankPlace& place : ranks_.mid(0, maxListed)) {
            names << place.text();
        }
        names.removeDuplicates();
        if (ranks_.size() > maxListed) {
            names << "…";
        }
        return names.join(", ");
    }

    const QList<RankPlace>& ranks_;
    QHash<QString, std::vector<int>> ranksByName_;
};

bool isAutoWord(const QJsonValue& value) {
    return value.toString().toLower() == "auto";
}

/// A placement rule may give a device by its name, or by its rank as a number.
QString deviceNameIn(const QJsonValue& device) {
    return device.toVariant().toString();
}

/// A stage's number may be quoted. The result is empty for any value that isn't a valid stage.
std::optional<int> parseStageNumber(const QJsonValue& value) {
    constexpr int maxStages = 10'000;
    bool isQuotedNumber = false;
    const int quotedNumber = value.toString().toInt(&isQuotedNumber);
    const int stage = isQuotedNumber ? quotedNumber : value.toInt(-1);
    return stage >= 0 && stage < maxStages ? std::optional(stage) : std::nullopt;
}

/// Parses one entry of `layer_placement`. Throws a PlanFailure.
LayerRule parsePlacementRule(const QString& layer, const QJsonValue& value, const RankFinder& finder) {
    QJsonObject otherKeys = value.toObject();
    const QJsonValue stage = otherKeys.take("stage");
    const QJsonValue device = otherKeys.take("device");
    const QJsonValue split = otherKeys.take("split");
    LayerRule rule{.layer = layer.toStdString(), .stage = parseStageNumber(stage)};

    const bool formIsValid = (value.isObject() && otherKeys.isEmpty()) || isAutoWord(value);
    const bool stageIsValid = stage.isUndefined() || rule.stage.has_value();
    const bool deviceIsValid =
        device.isUndefined() || ((device.isString() || device.isDouble()) && split.isUndefined());
    const bool splitIsValid = split.isUndefined() || split.toArray().size() > 1;
    if (!formIsValid || !stageIsValid || !deviceIsValid || !splitIsValid) {
        throw PlanFailure(rule.key(), message("bad_placement", "Must be auto, {device: D}, {split: [D, ...]} with two "
                                                               "devices or more, or {stage: N} from 0, which may also "
                                                               "have a device."));
    }

    if (!device.isUndefined() && !isAutoWord(device)) {
        rule.devices = {finder.findUnique(deviceNameIn(device), rule.key())};
        return rule;
    }
    QStringList splitNames;
    for (const QJsonValue splitDevice : split.toArray()) {
        splitNames << deviceNameIn(splitDevice);
    }
    rule.devices = finder.findEach(splitNames, rule.key());
    std::ranges::sort(rule.devices);
    if (finder.knowsRanks() && std::ranges::adjacent_find(rule.devices) != rule.devices.end()) {
        throw PlanFailure(rule.key(), message("bad_placement", "A device is named twice. Name different ones."));
    }
    return rule;
}

/// Throws a PlanFailure if the request uses tensor parallelism, which only built-in models support.
void refuseTensorParallelism(const ParallelRequest& request) {
    const Message reason =
        message("cannot_split", "The layers of a Python model cannot be split. Use stages, or a built-in model.");
    for (const LayerRule& rule : request.rules) {
        if (rule.devices.size() > 1) {
            throw PlanFailure(rule.key(), reason);
        }
    }
    if (request.tensorParallelSize > 1) {
        throw PlanFailure("tensor_parallel_config.tp_size", reason);
    }
}

/// The tightest `max_batch_size` among the ranks, if any has one.
std::optional<int64_t> tightestBatchLimit(const QList<RankPlace>& ranks) {
    std::optional<int64_t> limit;
    for (const RankPlace& rank : ranks) {
        if (rank.maxBatchSize && (!limit || *rank.maxBatchSize < *limit)) {
            limit = *rank.maxBatchSize;
        }
    }
    return limit;
}

/// How many tensors the optimiser keeps for each parameter.
int optimizerStateCopies(const OptimizerSettings& optimizer) {
    if (optimizer.type == OptimizerKind::Sgd) {
        return optimizer.momentum == 0 ? 0 : 1;
    }
    return optimizer.amsgrad ? 3 : 2;
}

} // namespace

QList<RankPlace> explicitRanks(const Settings& settings) {
    QList<RankPlace> ranks;
    for (const HostSpec& host : settings.cluster.hosts) {
        if (!host.devices.has_value()) {
            return {};
        }
        for (const QString& device : *host.devices) {
            ranks.append({.host = host.name,
                          .device = device,
                          .maxBatchSize = host.maxBatchSize,
                          .usesLocalMemory = !host.isRemote() && device.startsWith("cpu")});
        }
    }
    const std::optional<int> solo = soloRank(settings);
    return solo ? ranks.mid(*solo, 1) : ranks;
}

QString deviceKey(const QList<RankPlace>& ranks, int rank) {
    const QString name = ranks[rank].text();
    return std::ranges::count(ranks, name, &RankPlace::text) == 1 ? name : QString::number(rank);
}

bool asksForModelParallel(const Settings& settings) {
    const PipelineSettings& pipeline = settings.modelParallel.pipelineConfig;
    const TensorParallelSettings& tensorParallel = settings.modelParallel.tensorParallelConfig;
    const QString& placement = settings.modelParallel.layerPlacement;
    const bool hasPipeline = pipeline.numStages > 1 || pipeline.stageDevices.size() > 1;
    const bool hasTensorParallelism = tensorParallel.tpSize > 1 || tensorParallel.devices.size() > 1;
    const bool hasPlacement = !placement.isEmpty() && placement != "{}";
    return !soloRank(settings) && (hasPipeline || hasTensorParallelism || hasPlacement);
}

ParallelRequest parallelRequestOf(const Settings& settings, const QList<RankPlace>& ranks) {
    ParallelRequest request;
    if (!asksForModelParallel(settings)) {
        return request;
    }
    const RankFinder finder(ranks);

    const PipelineSettings& pipeline = settings.modelParallel.pipelineConfig;
    request.stages = pipeline.numStages;
    request.schedule = pipeline.schedule;
    request.microBatches = pipeline.numMicroBatches;
    request.microBatchSize = pipeline.microBatchSize;
    request.stageDevices = finder.findEach(pipeline.stageDevices, "pipeline_config.stage_devices");

    const TensorParallelSettings& tensorParallel = settings.modelParallel.tensorParallelConfig;
    request.tensorParallelSize = tensorParallel.tpSize;
    request.tensorDevices = finder.findEach(tensorParallel.devices, "tensor_parallel_config.devices");
    request.splitDim = tensorParallel.splitDim;

    const QString& placement = settings.modelParallel.layerPlacement;
    request.autoPlacement = placement == "auto";
    const QJsonObject rulesByLayer = QJsonDocument::fromJson(placement.toUtf8()).object();
    for (auto entry = rulesByLayer.begin(); entry != rulesByLayer.end(); ++entry) {
        request.rules.push_back(parsePlacementRule(entry.key(), entry.value(), finder));
    }

    if (!settings.workloadTraits().canSplitLayers) {
        refuseTensorParallelism(request);
    }
    return request;
}

qint64 globalBatchOf(const Settings& settings, qsizetype replicas) {
    const TrainingSettings& training = settings.training;
    return training.globalBatchSize.value_or(training.batchSize.value_or(0) * replicas);
}

ParallelSpec parallelSpecOf(const Settings& settings, const QList<RankPlace>& ranks,
                            std::optional<qint64> globalBatch) {
    const ParallelRequest request = parallelRequestOf(settings, ranks);
    ParallelSpec spec = arrangeRanks(request, static_cast<int>(ranks.size()));

    const auto replicas = std::ssize(spec.replicas);
    const qint64 stepSamples = std::max<qint64>(1, globalBatch.value_or(globalBatchOf(settings, replicas)));
    const qint64 samplesPerReplica = (stepSamples + replicas - 1) / replicas;
    planMicroBatches(spec, request, samplesPerReplica, settings.training.gradAccumulation, tightestBatchLimit(ranks));

    spec.averagesEachStep = !settings.policyTraits().usesLocalSteps;
    spec.optimizerCopies = optimizerStateCopies(settings.training.optimizer);
    spec.workingCopies =
        workingCopies(settings.ddp.policy, settings.ddp.outer.type, settings.ddp.compression, replicas > 1);
    return spec;
}

} // namespace paceline
