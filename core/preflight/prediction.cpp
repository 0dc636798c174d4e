#include "core/preflight/prediction.h"

#include "core/support/files.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "core/training/balancing/speed_forecast.h"

#include <cmath>

namespace paceline {
namespace {

/// Smaller gains are within what a trial can tell.
constexpr double worthTelling = 1.1;
/// Between ranks of one host, for want of a measurement.
constexpr double memoryBytesPerSecond = 1e9;

class Predictor {
public:
    explicit Predictor(const TrialRecord& record)
        : record_(record), state_(record.data.state()), ddp_(record.data.settings().value("ddp")) {
        rig_.speeds = {record.speeds.begin(), record.speeds.end()};
        std::ranges::for_each(state_.layout["ranks"].toArray(),
                              [&](const QJsonValue& rank) { rig_.shares.push_back(rank["share"].toDouble()); });
        rig_.roundSeconds = record.timings.value("collective").value("train_seconds").toDouble();
        rig_.length = {state_.epochSamples, state_.layout["global_batch"].toInteger(), {}, state_.totalSteps, {}};
        const auto whole = [this](const char* key) {
            return ddp_[key].isDouble() ? std::optional<int64_t>(ddp_[key].toInteger()) : std::nullopt;
        };
        rig_.cadence = {whole("anchor"),
                        ddp_["max_anchor"].toInteger(),
                        ddp_["overhead_target"].toDouble(),
                        ddp_["divergence_threshold"].toDouble(),
                        whole("max_batch_diff"),
                        ddp_["policy"] != "sync" && state_.layout["rebalancing"] == "never" ? Rebalancing::Never
                                                                                            : Rebalancing::Always};
    }

    [[nodiscard]] QString chosen() const {
        return ddp_["policy"] == "sync" && state_.layout["rebalancing"] == "always" ? "balanced_sync"
                                                                                    : ddp_["policy"].toString();
    }

    [[nodiscard]] Forecast forecast(const QString& name, Message label) const {
        const QJsonObject timing = record_.timings[name == "balanced_sync" ? "balanced" : name];
        const double samples = timing["samples"].toDouble();
        Pace pace{timing["train_seconds"].toDouble() / samples, timing["rounds"].toDouble() / samples, 0};
        if (name == "cadence" || name == "async") {
            pace = forecastLocalSgd(rigFor(name), name == "async", pace);
        }
        return {name, std::move(label), 1 / pace.secondsPerSample,
                pace.anchor > 0 ? std::optional<qint64>(pace.anchor) : std::nullopt, name == chosen()};
    }

    /// Given what is forecast with it.
    [[nodiscard]] double speedWithout(const QString& host, double with) const {
        const ClusterSpeeds all = rigFor(chosen());
        ClusterSpeeds rest = all;
        rest.speeds.clear();
        rest.shares.clear();
        for (const RankState& rank : state_.ranks) {
            if (rank.host != host) {
                rest.speeds.push_back(all.speeds[static_cast<size_t>(rank.rank)]);
                rest.shares.push_back(all.shares[static_cast<size_t>(rank.rank)]);
            }
        }
        if (rest.speeds.size() < 2) {
            return rest.speeds.empty() ? 0 : rest.speeds.front();
        }
        // In a ring each rank sends (n - 1) / n of the buffer twice, and the slowest link sets the pace.
        const auto sent = [](const ClusterSpeeds& cluster) {
            return 1 - 1 / static_cast<double>(cluster.speeds.size());
        };
        rest.roundSeconds *= std::min(1.0, slowestLink({}) / slowestLink(host)) * sent(rest) / sent(all);
        rest.length.globalBatch =
            std::max<int64_t>(1, all.length.globalBatch * std::ssize(rest.speeds) / std::ssize(all.speeds));
        return std::min(with * ideal(all) / ideal(rest), 1 / ideal(rest));
    }

private:
    [[nodiscard]] double ideal(const ClusterSpeeds& cluster) const {
        return (chosen().endsWith("async") || chosen() == "cadence" ? idealLocalSgd(cluster, chosen() == "async")
                                                                    : idealSync(cluster, chosen() != "sync"))
            .secondsPerSample;
    }

    [[nodiscard]] double slowestLink(const QString& without) const {
        double slowest = memoryBytesPerSecond;
        for (const QJsonValue link : record_.links) {
            if (link["from"] != without && link["to"] != without) {
                slowest = std::min(slowest, link["bytes_per_second"].toDouble(slowest));
            }
        }
        return slowest;
    }

    /// With the drift that the trial's last window under that policy had.
    [[nodiscard]] ClusterSpeeds rigFor(const QString& name) const {
        const auto at = [&](const char* metric) {
            const RunData::Attempts& attempts = record_.data.series(metric);
            const double step = record_.timings.value(name).value("step").toDouble();
            return attempts.empty() ? 0 : attempts.begin()->second.nearest(step).value_or(Point()).value;
        };
        ClusterSpeeds cluster = rig_;
        cluster.drift = at("divergence") / std::sqrt(std::max(1.0, at("anchor")));
        return cluster;
    }

    const TrialRecord& record_;
    const RunState& state_;
    QJsonValue ddp_;
    ClusterSpeeds rig_;
};

} // namespace

Prediction::Prediction(const TrialRecord& record) {
    const RunState& state = record.data.state();
    if (const QJsonObject timing = record.timings.value("divided"); !timing.isEmpty()) {
        forecasts = {{"model_parallel",
                      message("forecast", "the divided model"),
                      timing["samples"].toDouble() / timing["train_seconds"].toDouble(),
                      {},
                      true}};
    }
    if (state.stage() != Stage::Finished || record.speeds.isEmpty()) {
        return;
    }
    const auto [fastest, alone] = record.fastestAlone.value_or(std::pair(0, record.speeds.first()));
    const RankState& best = state.ranks[static_cast<size_t>(fastest)];
    const Forecast solo{"solo",
                        message("forecast", "%2 (%1) alone").arg(best.device).arg(best.host),
                        alone,
                        {},
                        state.ranks.size() == 1};
    if (state.ranks.size() == 1) {
        forecasts = {solo};
        return;
    }
    const Predictor predictor(record);
    forecasts = {predictor.forecast("sync", message("forecast", "sync")),
                 predictor.forecast("balanced_sync", message("forecast", "sync, progressive")),
                 predictor.forecast("cadence", message("forecast", "cadence")),
                 predictor.forecast("async", message("forecast", "async")), solo};
    const double chosen = std::ranges::find(forecasts, true, &Forecast::chosen)->samplesPerSecond;
    for (const RankState& rank : state.ranks) {
        if (const double without = predictor.speedWithout(rank.host, chosen); without > worthTelling * chosen) {
            slowingHosts[rank.host] = without;
        }
    }
    // Where the link is to blame, leaving out either end helps. The better choice is the one to tell of.
    const double most = slowingHosts.isEmpty() ? 0 : std::ranges::max(slowingHosts);
    slowingHosts.removeIf([&](const auto& host) { return host.value() < most; });
    const Forecast& top = *std::ranges::max_element(forecasts, {}, &Forecast::samplesPerSecond);
    if (top.samplesPerSecond > worthTelling * chosen) {
        advice =
            (top.name == "solo"
                 ? message("faster_way", "%1 would be %2 times as fast as these settings: set ddp.mode to solo-%3.")
             : top.name == "balanced_sync"
                 ? message("faster_way", "%1 would be %2 times as fast as these settings: set ddp.policy to sync, and "
                                         "ddp.progressive to true.")
                 : message("faster_way", "%1 would be %2 times as fast as these settings: set ddp.policy to %4."))
                .arg(top.label)
                .arg(QLocale().toString(top.samplesPerSecond / chosen, 'f', 1))
                .arg(fastest)
                .arg(top.name);
    }
}

} // namespace paceline
