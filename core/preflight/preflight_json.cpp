// Writes a Preflight as the JSON that `paceline check --json` prints. A value that the trial didn't get to is null.

#include "core/preflight/preflight.h"
#include "core/support/json_codec.h"

namespace paceline {
namespace {

QJsonValue checkedTextJson(const QString& text) {
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

QJsonArray findingsJson(const QList<Finding>& findings) {
    QJsonArray checks;
    for (const Finding& finding : findings) {
        checks << QJsonObject{{"host", checkedTextJson(finding.host)},
                              {"topic", spellingOf(finding.topic)},
                              {"result", spellingOf(finding.level)},
                              {"code", toJsonValue(finding.text.code)},
                              {"message", toJsonValue(finding.text.english())},
                              {"log", finding.log}};
    }
    return checks;
}

QJsonObject forecastsJson(const QList<Forecast>& forecasts) {
    QJsonObject byMode;
    for (const Forecast& forecast : forecasts) {
        byMode.insert(spellingOf(forecast.mode), QJsonObject{{"samples_per_second", forecast.samplesPerSecond},
                                                             {"anchor", toJsonValue(forecast.localSteps)},
                                                             {"chosen", forecast.chosen}});
    }
    return byMode;
}

QJsonArray checkedHostsJson(const std::vector<CheckedHost>& hosts) {
    QJsonArray list;
    for (const CheckedHost& host : hosts) {
        const HostFacts& facts = host.facts;
        const auto ifKnown = [&](const auto& fact) { return facts.isKnown() ? toJsonValue(fact) : QJsonValue(); };
        // The search for other environments is part of the inspection, so without one their list is unknown.
        const QJsonValue environments = facts.inspection ? toJsonValue(facts.environments) : QJsonValue();
        const QString nccl = facts.inspection ? facts.inspection->nccl : QString();
        list << QJsonObject{{"name", checkedTextJson(host.name)},
                            {"address", checkedTextJson(host.address)},
                            {"manifest_hash", checkedTextJson(host.manifestHash)},
                            {"slows_the_run", host.slowsTheRun},
                            {"python", checkedTextJson(facts.python)},
                            {"torch", checkedTextJson(facts.torch)},
                            {"cuda", checkedTextJson(facts.cuda)},
                            {"nccl", checkedTextJson(nccl)},
                            {"environments", environments},
                            {"gpus", ifKnown(facts.gpus)},
                            {"free_bytes", ifKnown(facts.freeBytes)},
                            {"clock_offset", ifKnown(facts.clockOffset)},
                            {"clock_error", ifKnown(facts.clockError)}};
    }
    return list;
}

QJsonValue trialTimingJson(const std::optional<TrialEvent>& timing) {
    if (!timing) {
        return QJsonValue::Null;
    }
    return QJsonObject{{"bytes", toJsonValue(timing->bytes)}, {"seconds", timing->trainSeconds}};
}

} // namespace

QJsonObject Preflight::toJson() const {
    QJsonObject json{{"passed", passed()},
                     {"checks", findingsJson(findings)},
                     {"predictions", forecastsJson(forecasts)},
                     {"advice", advice ? toJsonValue(advice->english()) : QJsonValue()}};
    const bool hasTrial = !hosts.empty();
    if (hasTrial) {
        json.insert("hosts", checkedHostsJson(hosts));
        json.insert("ranks", toJsonValue(ranks));
        json.insert("links", toJsonValue(links));
        json.insert("needs_this_machine", stayAwakeNotice(links).has_value());
        json.insert("collective", trialTimingJson(allReduceTiming));
        json.insert("checkpoint", trialTimingJson(checkpointTiming));
    }
    return json;
}

} // namespace paceline
