#pragma once

#include "core/diagnosis/diagnosis.h"
#include "core/support/files.h"
#include "core/support/wording.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>

#include <cmath>

namespace paceline {

/// A run whose records are made up as ranks would write them, with one rank on each of the hosts a, b, c and so on.
/// Among its settings, `made_ranks_per_host` changes that, and `made_backend` is the layout's.
class MadeRun {
public:
    /// What a rank's sample takes, in seconds.
    struct Costs {
        double computing = 0.004;
        double loading = 0.0001;
        double withoutCore = 0;
    };

    explicit MadeRun(int ranks, const QByteArray& changes = "{}")
        : costs(static_cast<size_t>(ranks)), coreWaits_(costs.size()) {
        const QJsonObject given = jsonOf(changes);
        for (const QString& key : given.keys()) {
            setValueAt(settings_, key, given[key]);
        }
        beginAttempt(0);
    }

    void beginAttempt(qint64 firstStep) {
        step = firstStep;
        QJsonArray ranks;
        QJsonArray hosts;
        for (int rank = 0; rank < std::ssize(costs); ++rank) {
            const int host = rank / settings_.value("made_ranks_per_host").toInt(1);
            ranks << QJsonObject{{"host_index", host}, {"host", QString(QChar('a' + host))}, {"device", "cpu"}};
            hosts << jsonOf(R"({"cores": [0, 1, 2, 3, 4, 5, 6, 7]})");
        }
        const QJsonObject layout{{"ranks", ranks},
                                 {"backend", settings_.value("made_backend").toString("cpu")},
                                 {"global_batch", batch()},
                                 {"rebalancing", balances() ? "always" : "never"},
                                 {"model_parallel", settings_.value("made_layout")}};
        tell({{"type", "attempt"}, {"number", ++attempt_}, {"settings", settings_}});
        tell({{"type", "launch"}, {"layout", layout}, {"hosts", hosts}});
        tell({{"type", "state"}, {"state", "running"}});
        for (int rank = 0; rank < std::ssize(costs); ++rank) {
            tell({{"type", "loaded"}}, rank);
            tell({{"type", "ready"}, {"step", step}, {"total_steps", 100'000'000}}, rank);
        }
    }

    /// An event of the supervisor, or of a rank.
    void tell(QJsonObject event, std::optional<int> rank = {}) {
        using enum RunUpdate::Source;
        event["seconds"] = seconds;
        data.apply({{{rank ? Rank : Supervisor, rank ? attempt_ : 0, rank.value_or(0), {event}, {}, {}}}, true});
    }

    void incident(const QString& kind, std::optional<int> rank, const Message& text, bool fatal = false) {
        QJsonObject event = Incident{kind, rank, rank ? QString(QChar('a' + *rank)) : "", text, {}, fatal}.toJson();
        event["type"] = "incident";
        tell(event);
    }

    void wait(double time) {
        seconds += time;
        tell({{"type", "tick"}});
    }

    void end(const char* how = "finished") { tell({{"type", "state"}, {"state", how}}); }

    /// Rounds of one step each, in which every time is off by up to a tenth.
    void train(int steps) {
        std::vector<RunUpdate::Part> parts;
        parts.reserve(2 * costs.size());
        for (int index = 0; index < 2 * std::ssize(costs); ++index) {
            const bool ofRank = index < std::ssize(costs);
            parts.push_back({ofRank ? RunUpdate::Source::Rank : RunUpdate::Source::Host,
                             attempt_,
                             index % static_cast<int>(costs.size()),
                             {},
                             {},
                             {}});
        }
        for (const qint64 last = step + steps; step < last;) {
            trainStep(parts);
        }
        parts[0].events.push_back(
            {{"type", "progress"}, {"seconds", seconds}, {"step", step}, {"samples", step * batch()}});
        data.apply({std::move(parts), true});
    }

    /// Such as "straggler/slower_device 1 ddp.progressive=true".
    [[nodiscard]] QString verdict() const {
        QStringList all;
        for (const Diagnosis& one : diagnose(data)) {
            all << one.kind + "/" + one.cause + (one.rank ? " " + QString::number(*one.rank) : "") +
                       (one.setting.isEmpty() ? "" : " " + one.setting + "=" + one.value) + (one.past ? " past" : "");
        }
        return all.join("; ");
    }

private:
    QTemporaryDir folder_;

public:
    RunData data{RunDirectory::create(folder_.filePath("made"), "made", {})};
    Chance chance;
    std::vector<Costs> costs;
    double transferSeconds = 0.005;
    double anchor = 10;
    double divergence = 0;
    std::function<double(qint64)> loss = [](qint64 at) { return 0.3 + 2 / std::sqrt(static_cast<double>(at)); };
    qint64 step = 0;
    double seconds = 0;

private:
    [[nodiscard]] qint64 batch() const { return 64 * std::ssize(costs); }
    [[nodiscard]] bool hasWindows() const { return valueAt(settings_, "ddp.policy") != "sync"; }
    [[nodiscard]] bool balances() const {
        return valueAt(settings_, "ddp.progressive").toBool(hasWindows()) &&
               !valueAt(settings_, "ddp.partition_ratios").isArray();
    }

    void trainStep(std::vector<RunUpdate::Part>& parts) {
        const auto speedOf = [](const Costs& own) { return 1 / (own.computing + own.loading + own.withoutCore); };
        const auto weightOf = [&](const Costs& own) { return balances() ? speedOf(own) : 1; };
        double weights = 0;
        std::ranges::for_each(costs, [&](const Costs& own) { weights += weightOf(own); });
        const auto all = static_cast<double>(batch());
        std::vector<double> work(costs.size());
        std::ranges::transform(costs, work.begin(), [&](const Costs& own) {
            return all * weightOf(own) / weights / speedOf(own) * (0.9 + 0.2 * chance.unit());
        });
        const double longest = std::ranges::max(work);
        const double length = longest + transferSeconds;
        const double start = std::exchange(seconds, seconds + length);
        ++step;
        const auto add = [&](const char* metric, int whose, double value) {
            parts[static_cast<size_t>(std::max(0, whose))].batches.push_back({metric, whose, {{step, seconds, value}}});
        };
        for (size_t index = 0; index < costs.size(); ++index) {
            const auto rank = static_cast<int>(index);
            const double share = weightOf(costs[index]) / weights;
            add("samples_per_second", rank, all * share / length);
            add("solo_samples_per_second", rank, all * share / work[index]);
            add("waiting", rank, (longest - work[index]) / length);
            add("share", rank, share);
            const double loaded = work[index] * costs[index].loading * speedOf(costs[index]);
            for (const auto& [kind, from, to] : {std::tuple(SpanKind::Data, 0.0, loaded),
                                                 {SpanKind::Forward, loaded, work[index]},
                                                 {SpanKind::Wait, work[index], longest},
                                                 {SpanKind::Transfer, longest, length}}) {
                parts[index].spans.push_back(
                    {start + from, static_cast<float>(to - from), static_cast<uint32_t>(step), kind});
            }
            coreWaits_[index] += work[index] * costs[index].withoutCore * speedOf(costs[index]);
            if (coreWaits_[index] > 0 && std::floor(seconds) > std::floor(start)) {
                parts[costs.size() + index].events.push_back(
                    {{"type", "load"},
                     {"seconds", seconds},
                     {"core_wait", QJsonObject{{QString::number(rank), coreWaits_[index]}}}});
            }
        }
        add("samples_per_second", wholeRun, all / length);
        add("overhead", wholeRun, transferSeconds / longest);
        add("divergence", wholeRun, divergence);
        add("loss", wholeRun, loss(step));
        if (hasWindows()) {
            add("anchor", wholeRun, anchor);
        }
    }

    QJsonObject settings_ = jsonOf(R"({"workload": {"runtime": {"workload_factory": "a:b"}}, "training": {"lr": 0.1},
        "ddp": {"policy": "sync", "anchor": "auto", "max_anchor": 200, "divergence_threshold": 0.05}})");
    std::vector<double> coreWaits_;
    int attempt_ = 0;
};

} // namespace paceline
