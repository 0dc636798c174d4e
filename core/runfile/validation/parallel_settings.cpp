#include "core/runfile/validation/parallel_settings.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/field.h"
#include "core/support/files.h"

#include <QJsonDocument>
#include <QSet>

namespace paceline {
namespace {

constexpr qsizetype mostListedDevices = 8;
constexpr int mostStages = 10'000;

class DeviceFinder {
public:
    explicit DeviceFinder(const QList<RankPlace>& ranks) : ranks_(ranks) {
        for (int rank = 0; rank < ranks.size(); ++rank) {
            const RankPlace& place = ranks[rank];
            for (const QString& name : QSet{place.text(), place.device, place.host, QString::number(rank)}) {
                byName_[name].push_back(rank);
            }
        }
    }

    /// In a list, a name that several ranks have stands for each in turn.
    [[nodiscard]] std::vector<int> each(const QJsonArray& names, const std::string& key) const {
        std::vector<int> found;
        QHash<QString, size_t> mentions;
        for (const QJsonValue name : names) {
            const std::vector<int> ranks = named(name, key);
            found.push_back(ranks[mentions[name.toVariant().toString()]++ % ranks.size()]);
        }
        return found;
    }

    [[nodiscard]] int one(const QJsonValue& name, const std::string& key) const {
        const std::vector<int> ranks = named(name, key);
        if (ranks.size() > 1) {
            throw PlanFailure(key,
                              message("device_unclear", "'%1' could be rank %2 or rank %3. Give the rank's number, "
                                                        "or host/device with devices that differ, as cpu:0 does.")
                                  .arg(name.toVariant().toString())
                                  .arg(ranks[0])
                                  .arg(ranks[1]));
        }
        return ranks.front();
    }

private:
    [[nodiscard]] std::vector<int> named(const QJsonValue& name, const std::string& key) const {
        const QString text = name.toVariant().toString().trimmed();
        for (const QString& spelling : {text, text + ":0"}) {
            if (ranks_.isEmpty() || byName_.contains(spelling)) {
                return byName_.value(spelling, {0});
            }
        }
        QStringList known;
        std::ranges::for_each(ranks_.mid(0, mostListedDevices), [&](const RankPlace& place) { known << place.text(); });
        known.removeDuplicates();
        throw PlanFailure(key, message("no_such_device", "The run has no device '%1'. Give a rank from 0 to %2, or one "
                                                         "of cluster.hosts: %3.")
                                   .arg(text.left(80))
                                   .arg(ranks_.size() - 1)
                                   .arg(known.join(", ") + (ranks_.size() > mostListedDevices ? ", …" : "")));
    }

    const QList<RankPlace>& ranks_;
    QHash<QString, std::vector<int>> byName_;
};

LayerRule ruleOf(const QString& layer, const QJsonValue& given, const DeviceFinder& devices, bool ranksKnown) {
    LayerRule rule{layer.toStdString()};
    QJsonObject entry = given.toObject();
    const auto isAuto = [](const QJsonValue& value) { return value.toString().toLower() == "auto"; };
    QJsonValue stage = entry.take("stage");
    if (bool whole = false; stage.toString().toInt(&whole) >= 0 && whole) {
        stage = stage.toString().toInt();
    }
    const QJsonValue device = entry.take("device");
    const QJsonValue split = entry.take("split");
    const bool wellFormed =
        entry.isEmpty() && (given.isObject() || isAuto(given)) &&
        (stage.isUndefined() || (stage.toInt(-1) >= 0 && stage.toInt() < mostStages)) &&
        (device.isUndefined() || ((device.isString() || device.isDouble()) && split.isUndefined())) &&
        (split.isUndefined() || split.toArray().size() > 1);
    if (!wellFormed) {
        throw PlanFailure(rule.key(), message("bad_placement", "Must be auto, {device: D}, {split: [D, ...]} with two "
                                                               "devices or more, or {stage: N} from 0, which may also "
                                                               "have a device."));
    }
    rule.stage = stage.isDouble() ? std::optional(stage.toInt()) : std::nullopt;
    rule.devices = device.isUndefined() || isAuto(device) ? devices.each(split.toArray(), rule.key())
                                                          : std::vector{devices.one(device, rule.key())};
    std::ranges::sort(rule.devices);
    if (ranksKnown && std::ranges::adjacent_find(rule.devices) != rule.devices.end()) {
        throw PlanFailure(rule.key(), message("bad_placement", "A device is named twice. Name different ones."));
    }
    return rule;
}

void noteMemoryUse(ParallelSpec& spec, const QJsonObject& settings) {
    const QJsonValue optimizer = valueAt(settings, "training.optimizer");
    const QJsonValue ddp = settings["ddp"];
    const bool averages = spec.replicas.size() > 1;
    spec.averagesEachStep = ddp["policy"] == "sync";
    spec.optimizerCopies =
        optimizer["type"] == "sgd" ? (optimizer["momentum"] == 0 ? 0 : 1) : (optimizer["amsgrad"].toBool() ? 3 : 2);
    // Windows keep the last average, the change and the sum; sync, now and then, its own gradient.
    spec.workingCopies = 1 +
                         (!spec.averagesEachStep ? 3
                          : averages             ? 1
                                                 : 0) +
                         (!spec.averagesEachStep && ddp["outer"]["type"] != "none" ? 1 : 0) +
                         (averages && ddp["compression"] != "none" ? 1 : 0);
}

} // namespace

QList<RankPlace> namedRanks(const QJsonObject& settings) {
    QList<RankPlace> ranks;
    for (const QJsonValue host : valueAt(settings, "cluster.hosts").toArray()) {
        if (!host["devices"].isArray()) {
            return {};
        }
        for (const QJsonValue device : host["devices"].toArray()) {
            const QJsonValue largest = host["max_batch_size"];
            ranks.append({host["name"].toString(), device.toString(),
                          largest.isDouble() ? std::optional(largest.toInteger()) : std::nullopt,
                          !host["ssh"].isString() && device.toString().startsWith("cpu")});
        }
    }
    const std::optional<int> solo = soloRank(settings);
    return solo ? ranks.mid(*solo, 1) : ranks;
}

QString deviceKey(const QList<RankPlace>& ranks, int rank) {
    const QString name = ranks[rank].text();
    return std::ranges::count(ranks, name, &RankPlace::text) == 1 ? name : QString::number(rank);
}

bool asksToDivide(const QJsonObject& settings) {
    const QJsonValue pipeline = valueAt(settings, "model_parallel.pipeline_config");
    const QJsonValue tensors = valueAt(settings, "model_parallel.tensor_parallel_config");
    const QString placement = valueAt(settings, "model_parallel.layer_placement").toString("{}");
    return !soloRank(settings) &&
           (pipeline["num_stages"].toInt() > 1 || pipeline["stage_devices"].toArray().size() > 1 ||
            tensors["tp_size"].toInt() > 1 || tensors["devices"].toArray().size() > 1 || placement != "{}");
}

ParallelRequest parallelRequestOf(const QJsonObject& settings, const QList<RankPlace>& ranks) {
    ParallelRequest request;
    if (!asksToDivide(settings)) {
        return request;
    }
    const QJsonValue pipeline = valueAt(settings, "model_parallel.pipeline_config");
    const QJsonValue tensors = valueAt(settings, "model_parallel.tensor_parallel_config");
    const auto count = [](const QJsonValue& value) {
        return value.isDouble() ? std::optional(value.toInt()) : std::nullopt;
    };
    const DeviceFinder devices(ranks);
    request.stages = count(pipeline["num_stages"]);
    request.schedule = pipeline["schedule"] == "gpipe"         ? Schedule::GPipe
                       : pipeline["schedule"] == "interleaved" ? Schedule::Interleaved
                                                               : Schedule::OneForwardOneBackward;
    request.microBatches = count(pipeline["num_micro_batches"]);
    request.microBatchSize = count(pipeline["micro_batch_size"]);
    request.stageDevices = devices.each(pipeline["stage_devices"].toArray(), "pipeline_config.stage_devices");
    request.tensorRanks = count(tensors["tp_size"]);
    request.tensorDevices = devices.each(tensors["devices"].toArray(), "tensor_parallel_config.devices");
    request.splitDim = tensors["split_dim"] == "column" ? SplitDim::Column
                       : tensors["split_dim"] == "row"  ? SplitDim::Row
                                                        : SplitDim::Auto;
    request.placesAll = valueAt(settings, "model_parallel.layer_placement") == "auto";
    const QJsonObject placement =
        QJsonDocument::fromJson(valueAt(settings, "model_parallel.layer_placement").toString().toUtf8()).object();
    for (auto entry = placement.begin(); entry != placement.end(); ++entry) {
        request.rules.push_back(ruleOf(entry.key(), entry.value(), devices, !ranks.isEmpty()));
    }
    const auto split =
        std::ranges::find_if(request.rules, [](const LayerRule& rule) { return rule.devices.size() > 1; });
    if (workloadKind(settings) == WorkloadKind::Python && (split != request.rules.end() || request.tensorRanks > 1)) {
        throw PlanFailure(split != request.rules.end() ? split->key() : "tensor_parallel_config.tp_size",
                          message("cannot_split", "The layers of a Python model cannot be split. Use stages, or a "
                                                  "built-in model."));
    }
    return request;
}

qint64 globalBatchOf(const QJsonObject& settings, qsizetype replicas) {
    const QJsonValue training = settings["training"];
    return training["global_batch_size"].toInteger(training["batch_size"].toInteger() * replicas);
}

ParallelSpec parallelSpecOf(const QJsonObject& settings, const QList<RankPlace>& ranks,
                            std::optional<qint64> globalBatch) {
    const ParallelRequest request = parallelRequestOf(settings, ranks);
    ParallelSpec spec = arrangeRanks(request, static_cast<int>(ranks.size()));
    const auto replicas = std::ssize(spec.replicas);
    std::optional<int64_t> largest;
    for (const RankPlace& rank : ranks) {
        largest = rank.largestBatch && (!largest || *rank.largestBatch < *largest)
                      ? std::optional<int64_t>(*rank.largestBatch)
                      : largest;
    }
    const qint64 samples = std::max<qint64>(1, globalBatch.value_or(globalBatchOf(settings, replicas)));
    cutBatch(spec, request, (samples + replicas - 1) / replicas,
             valueAt(settings, "training.grad_accumulation").toInteger(1), largest);
    noteMemoryUse(spec, settings);
    return spec;
}

QJsonObject toJson(const ParallelSpec& spec) {
    const auto lists = [](const std::vector<std::vector<int>>& all) {
        QJsonArray outer;
        std::ranges::for_each(all, [&](const std::vector<int>& inner) { outer.append(QJsonValue(jsonList(inner))); });
        return outer;
    };
    QJsonArray rules;
    for (const LayerRule& rule : spec.rules) {
        rules.append(QJsonObject{{"layer", QString::fromStdString(rule.layer)},
                                 {"stage", rule.stage ? QJsonValue(*rule.stage) : QJsonValue()},
                                 {"devices", jsonList(rule.devices)}});
    }
    return {{"replicas", lists(spec.replicas)},
            {"stages", lists(spec.stages)},
            {"order_is_free", spec.orderIsFree},
            {"lanes", spec.lanes},
            {"schedule", static_cast<int>(spec.schedule)},
            {"split_dim", static_cast<int>(spec.splitDim)},
            {"rules", rules},
            {"pieces", qint64{spec.pieces}},
            {"micro_batches", qint64{spec.microBatches}},
            {"micro_samples", qint64{spec.microSamples}},
            {"fewest_samples", qint64{spec.fewestSamples}},
            {"largest_piece", spec.largestPiece ? QJsonValue(qint64{*spec.largestPiece}) : QJsonValue()},
            {"optimizer_copies", spec.optimizerCopies},
            {"working_copies", spec.workingCopies},
            {"averages_each_step", spec.averagesEachStep}};
}

} // namespace paceline
