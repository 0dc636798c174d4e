#include "core/runs/state/rank_state.h"

#include "core/support/wording.h"

#include <QJsonArray>

namespace paceline {
namespace {

/// Keeps the newer half, and of the older as many as are evenly spread in time.
void thinReadings(std::vector<Point>& readings) {
    constexpr size_t most = 128;
    if (readings.size() < most) {
        return;
    }
    const double recent = readings[most / 2].seconds;
    const double spacing = 4 * (recent - readings.front().seconds) / most;
    std::vector<Point> kept;
    for (const Point& reading : readings) {
        if (kept.empty() || reading.seconds >= std::min(recent, kept.back().seconds + spacing)) {
            kept.push_back(reading);
        }
    }
    readings = std::move(kept);
}

} // namespace

bool RankState::enterIncarnation(int number) {
    if (number > incarnation) {
        incarnation = number;
        static_cast<RankIncarnation&>(*this) = {};
    }
    return number == incarnation;
}

void RankState::applyHost(const QJsonObject& event) {
    if (const QJsonValue resident = event["resident"][QString::number(rank)]; resident.toDouble() > 0) {
        residentBytes = resident.toDouble();
    }
    if (const QJsonValue waited = event["core_wait"][QString::number(rank)]; waited.toDouble() > 0) {
        coreWaits.push_back({0, event["seconds"].toDouble(), waited.toDouble()});
        thinReadings(coreWaits);
    }
    if (const QJsonValue written = event["written"][QString::number(rank)]; written.isDouble()) {
        writtenBytes = written.toInteger();
    }
    if (event["rank"] != rank || !enterIncarnation(event["life"].toInt())) {
        return;
    }
    if (event["type"] == "started") {
        pid = event["pid"].toInteger();
    } else if (event["type"] == "exited") {
        exitStatus = event["status"].toInt();
        finished = event.contains("finished") ? event["finished"].toBool() : finished;
        killedByUs = event["killed"].toBool() && exitStatus < 0;
        troubleSeconds = error ? troubleSeconds : event["seconds"].toDouble();
    }
}

void RankState::apply(const QJsonObject& event) {
    if (const int now = event["life"].toInt(journalIncarnation_); std::exchange(journalIncarnation_, now) != now) {
        earlierSamples_ = samples;
    }
    samples = earlierSamples_ + event["own_samples"].toInteger(samples - earlierSamples_);
    const QString type = enterIncarnation(journalIncarnation_) ? event["type"].toString() : QString();
    const auto figure = [&](const char* key) {
        return event[key].isDouble() ? std::optional(event[key].toDouble()) : std::nullopt;
    };
    if (type == "pulse") {
        heartbeat = {event["seconds"].toDouble(),
                     static_cast<SpanKind>(std::clamp<int>(event["span"].toInt(), 0, spanKindCount - 1)),
                     event["meetings"].toInteger(), figure("waiting_since"), figure("stuck_for")};
    } else if (type == "phase") {
        phase = event["phase"].toString();
    } else if (type == "ready" || type == "regrouped") {
        phase = "training";
        generation = event["generation"].toInt();
        heartbeat.waitingSince.reset(); // The wait for the others to load or regroup is over.
    } else if (type == "listening") {
        address = event["address"].toString();
        port = event["port"].toInt();
    } else if (type == "stop_requested") {
        asksToStop = true;
    } else if (type == "loaded") {
        loaded = true;
    } else if (type == "loader") {
        loaderWorkers = event["workers"].toInt();
    } else if (type == "stranded") {
        disconnectedIn = event["generation"].toInt();
        disconnectedBy = messageFromJson(event["message"].toObject());
    } else if (type == "reach") {
        reachTestedIn = event["generation"].toInt();
        unreachable.clear();
        std::ranges::for_each(event["unreachable"].toArray(), [&](const auto& peer) { unreachable << peer.toInt(); });
    } else if (type == "ended") {
        finished = event["finished"].toBool();
        alone = event["alone"].toBool();
        unsaved = event["saved"] == false;
    } else if (type == "error") {
        error = {event["rank"].toInt(rank), messageFromJson(event["message"].toObject())};
        troubleSeconds = event["seconds"].toDouble();
    }
}

} // namespace paceline
