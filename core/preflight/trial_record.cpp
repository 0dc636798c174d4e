#include "core/preflight/trial_record.h"

namespace paceline {
namespace {

void take(TrialRecord& record, int rank, const QJsonObject& event) {
    const QString type = event["type"].toString();
    if (type == "probed") {
        record.hosts = event["hosts"].toArray();
    } else if (type == "addressed") {
        record.addresses = event["addresses"].toArray();
    } else if (type == "link") {
        record.links << QJsonObject{
            {"from", event["from"]}, {"to", event["to"]}, {"bytes_per_second", event["bytes_per_second"]}};
    } else if (type == "data" && event["manifest_hash"].isString()) {
        record.dataHashes[event["host"].toString()] = event["manifest_hash"].toString();
    } else if (type == "surveyed") {
        record.survey = event;
    } else if (type == "trial") {
        const double speed = event["samples"].toDouble() / event["train_seconds"].toDouble();
        if (event["name"] == "beside") {
            record.speeds[rank] = speed;
        } else if (event["name"] == "alone") {
            record.fastestAlone = {rank, speed};
        } else {
            record.timings[event["name"].toString()] = event;
        }
    }
}

} // namespace

TrialRecord::TrialRecord(const RunDirectory& run) : data(run) {
    RunReader(run).readAll([this](const RunUpdate& update) {
        data.apply(update);
        for (const RunUpdate::Part& part : update.parts) {
            std::ranges::for_each(part.events, [&](const QJsonObject& event) { take(*this, part.index, event); });
        }
    });
}

} // namespace paceline
